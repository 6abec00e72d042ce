import { newId } from '../../model/ids';
import { Alarm } from '../../spaces/alarm';
import type { Space } from '../../spaces/space';
import { lastReset, resets } from '../control/resets';
import { addCounts, countsFor, type Counts } from './counts';
import { MINUTE_MS, writeTotals, type FilledSheet, type Sheet } from './points';

/** How soon after a change a store that other replicas read has it. */
export const FLUSH_MS = 200;
const RETRY_MS = 2000;

interface OpenSheet extends Sheet {
  totals: Map<string, Counts>;
  unwritten: Set<string>;
}

/** Counts one space's traffic in this process, and writes it to the store shortly after. When idle it has no timer. */
export class Tally {
  /** Not yet on a sheet. Counting touches nothing else. */
  private fresh = new Map<string, Counts>();
  private minute = 0;
  private writtenAt = -Infinity;
  private sheets: OpenSheet[] = [];
  private writing: Promise<void> = Promise.resolve();
  private readonly alarm = new Alarm(() => this.space.inBackground(this.flush()));

  /** @param onCounted Is told of everything once. */
  constructor(
    private readonly space: Space,
    private readonly flushMs: number,
    private readonly onCounted: (topicArn: string, counts: Counts) => void,
  ) {
    space.once('closed', () => {
      this.alarm.cancel();
      this.gather();
    });
    space.documents.watch(resets, () => {
      this.gather();
      this.sheets = [];
    });
  }

  /** The caller adds to it at once. */
  countsNow(topicArn: string): Counts {
    const minute = Math.floor(this.space.now() / MINUTE_MS);
    if (minute !== this.minute) {
      this.gather();
      this.minute = minute;
    }
    // After a quiet spell it is written at once, in time to travel with the receive that usually follows a publish.
    if (this.fresh.size === 0) this.alarm.within(this.writtenAt + this.flushMs - performance.now());
    return countsFor(this.fresh, topicArn);
  }

  /** Moves what is fresh to its minute's sheet. */
  gather(): void {
    if (this.fresh.size === 0) return;
    let sheet = this.sheets.at(-1);
    if (sheet?.minute !== this.minute) {
      sheet = {
        id: newId(''),
        minute: this.minute,
        reset: lastReset(this.space),
        totals: new Map(),
        unwritten: new Set(),
      };
      this.sheets.push(sheet);
    }
    for (const [topicArn, counts] of this.fresh) {
      addCounts(countsFor(sheet.totals, topicArn), counts);
      sheet.unwritten.add(topicArn);
      this.onCounted(topicArn, counts);
    }
    this.fresh = new Map();
  }

  /** Every sheet whose final totals the store does not have yet. */
  async openSheets(): Promise<FilledSheet[]> {
    await Promise.allSettled([this.writing]);
    this.gather();
    return this.sheets.map(({ id, minute, reset, totals }) => ({ id, minute, reset, topics: totals }));
  }

  /** With `final`, the present minute's sheet is closed too. */
  flush(final = false): Promise<void> {
    const write = (): Promise<void> => this.write(final);
    return (this.writing = this.writing.then(write, write));
  }

  private async write(final: boolean): Promise<void> {
    if (this.space.closed) return;
    this.writtenAt = performance.now();
    this.gather();
    const { sheets } = this;
    const isOver = (sheet: Sheet): boolean => final || sheet.minute !== Math.floor(this.space.now() / MINUTE_MS);
    const over = sheets.filter(isOver);
    this.sheets = sheets.filter((sheet) => !over.includes(sheet));
    const writes = sheets.map((sheet) => {
      const arns = over.includes(sheet) ? [...sheet.totals.keys()] : [...sheet.unwritten];
      sheet.unwritten.clear();
      const totals = arns.map((arn): [string, Counts] => [arn, sheet.totals.get(arn)!]);
      return writeTotals(this.space, over.includes(sheet) ? 'final' : 'running', sheet, totals);
    });
    try {
      await Promise.all(writes);
    } catch (error) {
      this.sheets.unshift(...over);
      for (const sheet of this.sheets) sheet.unwritten = new Set(sheet.totals.keys());
      this.alarm.within(RETRY_MS);
      throw error;
    }
    if (this.fresh.size > 0) this.alarm.within(this.flushMs);
    else if (this.sheets.length > 0) this.alarm.within(MINUTE_MS - (this.space.now() % MINUTE_MS));
  }
}
