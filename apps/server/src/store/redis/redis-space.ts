import { randomUUID } from 'node:crypto';
import { StoreUnavailable } from '../port';
import type { Accepted, Appended, Backlog, Commit, Entry, Item, Leased, LeaseRequest, LogCap, LogPage } from '../port';
import type { LogRange, LogRecord, Payload, PayloadCodec, PeekedItem, Publication, QueueCounts } from '../port';
import type { Receipt, ReceiptOutcome, SpaceStore, Target } from '../port';
import { overhead } from '../rules';
import type { Batcher, Call } from './batcher';
import type { Connection } from './connection';
import { capRow, itemOf, listOf, receiptRow, targetRow, type ItemRow, type Texts } from './encoding';
import type { SpaceKeys } from './keys';
import { LogReader } from './log-reader';
import type { PayloadCache } from './payload-cache';
import { SLICES_AT_ONCE, slicesOf } from './slices';

/** Copying this many bytes through the script costs about as much as one item. */
const BYTES_PER_WEIGHT = 2048;
/** A sweep spends the script's own budget; this keeps a full batch of other calls from adding to it. */
const SWEEP_WEIGHT = 350;
const STAGE_WEIGHT = 300;
const PAYLOADS_PER_READ = 200;

const STATES = ['ready', 'ready', 'held', 'delayed'] as const;

/** A row is prepared while Redis runs the batch before; only its texts' numbers wait for its own. */
type RowMaker = (texts: Texts) => unknown[];

function weightOf(entries: { payload?: Payload; targets?: readonly Target[] }[]): number {
  return entries.reduce(
    (sum, { payload, targets }) => sum + 2 + (targets?.length ?? 0) + (payload?.size ?? 0) / BYTES_PER_WEIGHT,
    0,
  );
}

/** Spells the port's calls for the script, and its answers back. The rules are in `lua/`. */
export class RedisSpace<P extends Payload> implements SpaceStore<P> {
  private readonly logs: LogReader;

  constructor(
    private readonly batcher: Batcher,
    private readonly connection: Connection,
    private readonly keys: SpaceKeys,
    private readonly codec: PayloadCodec<P>,
    private readonly cache: PayloadCache<P>,
    readonly release: () => void,
  ) {
    this.logs = new LogReader(connection, keys);
  }

  get guard(): number {
    return this.batcher.documents.surprises;
  }

  async refresh(): Promise<void> {
    await this.call('refresh', 0.1, []);
  }

  async commit({ expect, writes, open, close }: Commit, guard?: number): Promise<boolean> {
    const spelt = writes.map(({ key, value }) => ({ key, json: value === undefined ? '' : JSON.stringify(value) }));
    const changes = `[${spelt.map(({ key, json }) => `[${JSON.stringify(key)}${json && ','}${json}]`).join()}]`;
    const rows = (texts: Texts): unknown[] => spelt.map(({ key, json }) => [key, json ? texts.add(json) : 0]);
    const weight = 2 + expect.length + writes.length + open.length + 4 * close.length;
    return (
      (await this.batcher.submit({
        name: 'commit',
        weight,
        guard,
        writes,
        arguments: (texts) => [expect, rows(texts), texts.add(changes), open, close],
      })) !== false
    );
  }

  async accept(publications: Publication<P>[], guard?: number): Promise<Accepted[]> {
    const rowMakers = publications.map((publication) => this.publicationRow(publication, guard));
    const rows = await this.batcher.submit<[string, number][] | false>({
      name: 'accept',
      weight: weightOf(publications),
      targets: publications[0]?.targets,
      guard,
      arguments: (texts) => [rowMakers.map((make) => make(texts))],
    });
    if (!rows) throw new StoreUnavailable("Redis did not keep the list of the message's subscribers.");
    return listOf(rows).map(([payloadId, position]) => ({ payloadId, position }));
  }

  async append(entries: (Entry<P> & { target: Target })[], guard?: number): Promise<(Appended | undefined)[]> {
    const rowMakers = entries.map((entry) => this.entryRow(entry));
    const rows = await this.batcher.submit<([string, number] | false)[]>({
      name: 'append',
      weight: weightOf(entries),
      targets: entries[0] && [entries[0].target],
      guard,
      arguments: (texts) => [entries.map(({ target }, at) => [...rowMakers[at]!(texts), targetRow(target)])],
    });
    return listOf(rows).map((row) => (row ? { payloadId: row[0], itemId: row[1] } : undefined));
  }

  async lease(
    queue: string,
    { max, holdMs, deadLetter, attemptId = '', watch = false }: LeaseRequest,
    guard?: number,
  ): Promise<Leased<P>> {
    const rule = deadLetter ? [deadLetter.queue, deadLetter.maxLeases, deadLetter.source] : false;
    const [next, ...rows] = await this.call<[number, ...ItemRow[]]>(
      'lease',
      2 + max,
      [queue, max, holdMs, rule, attemptId, watch],
      guard,
    );
    return { items: await this.withPayloads(rows, itemOf), nextInMs: next < 0 ? undefined : next };
  }

  async acknowledge(queue: string, receipts: Receipt[], guard?: number): Promise<ReceiptOutcome[]> {
    return listOf(
      await this.call<ReceiptOutcome[]>('acknowledge', 1 + receipts.length, [queue, receipts.map(receiptRow)], guard),
    );
  }

  async extend(queue: string, receipts: (Receipt & { ms: number })[], guard?: number): Promise<ReceiptOutcome[]> {
    return listOf(
      await this.call<ReceiptOutcome[]>('hide', 1 + receipts.length, [queue, receipts.map(receiptRow), true], guard),
    );
  }

  async postpone(queue: string, receipts: (Receipt & { ms: number })[]): Promise<ReceiptOutcome[]> {
    return listOf(
      await this.call<ReceiptOutcome[]>('hide', 1 + receipts.length, [queue, receipts.map(receiptRow), false]),
    );
  }

  transfer(queue: string, receipt: Receipt, target: Target): Promise<ReceiptOutcome | 'closed'> {
    return this.call('transfer', 3, [queue, receiptRow(receipt), targetRow(target)]);
  }

  async count(queue: string): Promise<QueueCounts> {
    const [ready, held, delayed] = await this.callUntilAnswered<[number, number, number]>('count', [queue]);
    return { ready, held, delayed };
  }

  async peek(queue: string, limit: number): Promise<PeekedItem<P>[]> {
    type Row = [...ItemRow, status: 0 | 1 | 2 | 3, freeInMs: number];
    const rows: Row[] = [];
    for (let from = 1; from > 0 && rows.length < limit;) {
      const [next, ...found] = await this.call<[number, ...Row[]]>('peek', 2, [queue, from, limit - rows.length]);
      rows.push(...found);
      from = next;
    }
    return this.withPayloads(rows, (row, payload) => ({
      ...itemOf(row, payload),
      state: STATES[row[7]],
      freeInMs: row[8],
    }));
  }

  async purge(queue: string): Promise<void> {
    await this.call('purge', 6, [queue]);
  }

  async appendLog(log: string, records: LogRecord<P>[], cap: LogCap, options?: { unhurried: boolean }): Promise<void> {
    const rowOf = ({ data, size, payload }: LogRecord<P>, texts: Texts): unknown[] => [
      Math.ceil(size),
      texts.add(JSON.stringify(data ?? null)),
      ...(payload ? this.entryRow({ payload })(texts) : ['', 0]),
    ];
    await this.batcher.submit({
      name: 'appendLog',
      weight: weightOf(records),
      unhurried: options?.unhurried,
      arguments: (texts) => [log, records.map((record) => rowOf(record, texts)), capRow(cap)],
    });
  }

  async readLog(log: string, range: LogRange): Promise<LogPage> {
    return this.logs.read(log, range, await this.callUntilAnswered('logBounds', [log]));
  }

  async clearLog(log: string, options?: { forget: boolean }): Promise<void> {
    await this.call('clearLog', 4, [log, options?.forget ?? false]);
  }

  async payloads(ids: string[]): Promise<(P | undefined)[]> {
    const payloads: (P | undefined)[] = [];
    for (let from = 0; from < ids.length; from += PAYLOADS_PER_READ) {
      const texts = await this.connection.run((client) =>
        client.hmget(this.keys.bodies, ...ids.slice(from, from + PAYLOADS_PER_READ)),
      );
      for (const text of texts) payloads.push(text === null ? undefined : this.codec.decode(text));
    }
    return payloads;
  }

  async clear(): Promise<void> {
    const { queues } = await this.backlog();
    const logs = await this.connection.scan('hscan', this.keys.logs);
    await Promise.all([
      ...Array.from(logs.keys(), (log) => this.clearLog(log)),
      ...queues.map((queue) => this.purge(queue)),
      this.call('forgetSeen', 1, []),
    ]);
  }

  async backlog(): Promise<Backlog> {
    const [outbox, bytes] = await this.call<[number, number]>('backlog', 1, []);
    const due = await this.connection.scan('zscan', this.keys.due);
    return {
      outbox,
      bytes,
      queues: [...due.keys()].filter((member) => member.startsWith('q')).map((member) => member.slice(1)),
    };
  }

  async sweep(): Promise<number | undefined> {
    const next = await this.call<number>('sweep', SWEEP_WEIGHT, []);
    return next < 0 ? undefined : next;
  }

  private call<Result>(name: Call['name'], weight: number, values: unknown[], guard?: number): Promise<Result> {
    return this.batcher.submit({ name, weight, guard, arguments: () => values });
  }

  /** For a call that first has to catch up with the clock, which may take several scripts. */
  private async callUntilAnswered<Result>(name: string, values: unknown[]): Promise<Result> {
    for (;;) {
      const result = await this.call<Result | false>(name, 2, values);
      if (result !== false) return result;
    }
  }

  /** Sends all slices but the first, and gives their name. The `accept` that follows notices any that failed. */
  private stage(slices: string[], guard?: number): string {
    const name = randomUUID();
    for (let from = 1; from < slices.length; from += SLICES_AT_ONCE) {
      const numbersIn = (texts: Texts): number[] =>
        slices.slice(from, from + SLICES_AT_ONCE).map((slice) => texts.share(slice));
      this.batcher
        .submit({
          name: 'stage',
          weight: STAGE_WEIGHT,
          guard,
          arguments: (texts) => [name, from + 1, numbersIn(texts)],
        })
        .catch(() => {});
    }
    return name;
  }

  private publicationRow(publication: Publication<P>, guard?: number): RowMaker {
    const { targets, dedupKey, archive } = publication;
    const entry = this.entryRow(publication);
    const key = dedupKey ? this.codec.conceal(dedupKey) : '';
    const slices = slicesOf(targets);
    const staged = slices.length > 1 ? this.stage(slices, guard) : '';
    return (texts) => {
      const row = entry(texts);
      const archiveRow = archive ? [archive.log, capRow(archive.cap)] : false;
      row.push(key, targets.length * overhead.target, texts.share(slices[0]!), slices.length, staged, archiveRow);
      return row;
    };
  }

  private entryRow({ payload, group = '', dedupId }: Entry<P>): RowMaker {
    this.cache.add(this, payload);
    const text = this.codec.encode(payload);
    const concealed = dedupId ? this.codec.conceal(dedupId) : '';
    return (texts) => [payload.id, payload.size, texts.add(text), group, concealed];
  }

  /** An item that has been deleted since the script saw it is left out. */
  private async withPayloads<Row extends [...ItemRow, ...unknown[]], Result extends Item<P>>(
    rows: Row[],
    combine: (row: Row, payload: P) => Result,
  ): Promise<Result[]> {
    const payloads = rows.map((row) => this.cache.get(this, row[1]));
    if (payloads.includes(undefined)) {
      const missing = rows.flatMap((_, at) => (payloads[at] ? [] : [at]));
      (await this.payloads(missing.map((at) => rows[at]![1]))).forEach((payload, at) => {
        payloads[missing[at]!] = payload;
        if (payload) this.cache.add(this, payload);
      });
    }
    const results: Result[] = [];
    payloads.forEach((payload, at) => payload && results.push(combine(rows[at]!, payload)));
    return results;
  }
}
