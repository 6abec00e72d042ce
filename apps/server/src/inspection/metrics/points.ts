import { readWholeLog } from '../../spaces/logs';
import type { Space } from '../../spaces/space';
import type { LogCap } from '../../store/port';
import { lastReset } from '../control/resets';
import { sparse, type Counts, type SparseCounts } from './counts';

export const MINUTE_MS = 60_000;

/**
 * A replica counts a minute in a sheet of its own. It writes the sheet's running totals to one log as they change, and its
 * final totals to another, which therefore reaches far back. Totals replace earlier ones, so writing twice does no harm.
 */
export interface Sheet {
  id: string;
  /** Since the epoch, by the space's clock. */
  minute: number;
  /** The space's last reset when the sheet was begun. */
  reset: string;
}

export interface FilledSheet extends Sheet {
  topics: Iterable<[topicArn: string, counts: SparseCounts]>;
}

const LOGS = {
  running: { log: 'metrics-running', cap: { count: 3000, bytes: 4 * 2 ** 20 } },
  final: { log: 'metrics', cap: { count: 20_160, bytes: 8 * 2 ** 20 } },
} satisfies Record<string, { log: string; cap: LogCap }>;

const TOPICS_IN_AN_ENTRY = 500;
/** Roughly, as JSON. */
const TOPIC_BYTES = 150;

export async function writeTotals(
  space: Space,
  stage: keyof typeof LOGS,
  sheet: Sheet,
  totals: [string, Counts][],
): Promise<void> {
  const { id, minute, reset } = sheet;
  for (let start = 0; start < totals.length; start += TOPICS_IN_AN_ENTRY) {
    const topics = totals
      .slice(start, start + TOPICS_IN_AN_ENTRY)
      .map(([arn, counts]): [string, SparseCounts] => [arn, sparse(counts)]);
    const data: FilledSheet = { id, minute, reset, topics };
    const record = { data, size: (topics.length + 1) * TOPIC_BYTES };
    await space.store.appendLog(LOGS[stage].log, [record], LOGS[stage].cap, { unhurried: start === 0 });
  }
}

/** What one replica counted for one topic in one minute. */
export interface Point {
  minute: number;
  counts: SparseCounts;
}

/**
 * By topic ARN.
 * @param own This process's open sheets, which are ahead of whatever the store has of them.
 */
export async function readPoints(space: Space, own: FilledSheet[]): Promise<Map<string, Point[]>> {
  const entries = [
    ...(await readWholeLog(space.store, LOGS.running.log)),
    ...(await readWholeLog(space.store, LOGS.final.log)),
  ];
  const byTopic = new Map<string, Map<string, Point>>();
  for (const { id, minute, reset, topics } of [...entries.map(({ data }) => data as FilledSheet), ...own]) {
    if (reset !== lastReset(space)) continue;
    for (const [arn, counts] of topics)
      byTopic.set(arn, (byTopic.get(arn) ?? new Map<string, Point>()).set(id, { minute, counts }));
  }
  return new Map(Array.from(byTopic, ([arn, bySheet]) => [arn, [...bySheet.values()]]));
}
