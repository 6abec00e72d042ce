/**
 * The store port. It has never heard of AWS: every SNS and SQS rule is written above it, once.
 * A space's store has four primitives: documents, an outbox, lease queues and logs.
 */

/** An immutable body. It is stored once, however many queues and logs refer to it, and goes with its last reference. */
export interface Payload {
  readonly id: string;
  /** In bytes, for quotas and caps. */
  readonly size: number;
}

export interface PayloadCodec<P extends Payload> {
  encode(payload: P): string;
  decode(text: string): P;
  /** Stands in for a deduplication key, which may say something about a body. */
  conceal(key: string): string;
}

// Documents

/** Without a value, the document is deleted. */
export interface DocumentWrite {
  key: string;
  value?: unknown;
}

export interface DocumentChange extends DocumentWrite {
  /** The number of the commit that wrote it. */
  revision: number;
}

/** All or nothing. Lease queues open and close with the documents that own them. */
export interface Commit {
  /** The revision that each named document must still have; 0 for one that must not exist. */
  expect: [key: string, revision: number][];
  writes: DocumentWrite[];
  /** Opens a lease queue, or changes the retention of an open one. */
  open: QueueSettings[];
  close: string[];
}

// Lease queues

export interface QueueSettings {
  id: string;
  retentionMs: number;
  /** Items of one group are leased in order, and only while the group's first item is free. */
  ordered?: boolean;
  /** For the service's own workers, whose leases must not run out because a test moved the space's clock. */
  realTimeLeases?: boolean;
}

/** Where one copy of a payload goes. */
export interface Target {
  readonly queue: string;
  /** Comes back with the item; the store does not read it. */
  readonly tag: string;
  readonly delayMs?: number;
  /** Refuses an entry whose `dedupId` this queue, or this group in it, has seen within the window. */
  readonly dedup?: 'queue' | 'group';
}

export interface Entry<P> {
  payload: P;
  group?: string;
  dedupId?: string;
}

export interface Appended {
  /** Of the first entry, if this one is a duplicate. */
  payloadId: string;
  /** Rises within a queue, and always has 13 digits. */
  itemId: number;
}

export interface Item<P> {
  id: number;
  payload: P;
  tag: string;
  /** The outbox position of the publication that it came from, or 0. */
  position: number;
  /** How often it has been leased. It is also the token of the latest lease. */
  leases: number;
  firstLeasedAt: number;
  /** The label of the dead-letter rule that moved it here, or ''. */
  source: string;
}

export interface Receipt {
  id: number;
  /** With a token, the call counts only if no later lease was taken. */
  token?: number;
}

export interface LeaseRequest {
  max: number;
  holdMs: number;
  /** An item already leased `maxLeases` times moves to `queue` instead, if that is open. */
  deadLetter?: { queue: string; maxLeases: number; source: string };
  /** Repeating a request with this id, within the window, returns the same items while they are all still held. */
  attemptId?: string;
  /** Asks for a `queueReady` hint when another replica next adds to the queue. */
  watch?: boolean;
}

export interface Leased<P> {
  items: Item<P>[];
  /** Nothing that is now in the queue becomes free sooner. 0 if more may be free already; absent if it is empty. */
  nextInMs?: number;
}

export type ReceiptOutcome = 'done' | 'missing' | 'expired';

export interface QueueCounts {
  ready: number;
  held: number;
  delayed: number;
}

export interface PeekedItem<P> extends Item<P> {
  state: keyof QueueCounts;
  /** How long until a held or delayed item is free. */
  freeInMs: number;
}

// Outbox and logs

export interface LogCap {
  count: number;
  bytes: number;
  ageMs?: number;
}

/** The outbox is this log. An entry is kept under the cap once it has been fanned out; its `data` is its targets. */
export const OUTBOX = 'outbox';

export interface Publication<P> extends Entry<P> {
  targets: readonly Target[];
  /** A second publication with this key within the window is answered as the first was, and goes nowhere. */
  dedupKey?: string;
  /** A log that also keeps the payload, with the outbox position as its `data`. */
  archive?: { log: string; cap: LogCap };
}

export interface Accepted {
  payloadId: string;
  position: number;
}

/** A copy that the outbox could not place. */
export interface Refusal {
  payloadId: string;
  target: Target;
  reason: 'closed' | 'duplicate';
}

export interface LogRecord<P> {
  /** Anything that JSON keeps whole. */
  data: unknown;
  /** Of `data`, in bytes, roughly. */
  size: number;
  payload?: P;
}

export interface LogEntry {
  /** Rises by one, from 1. */
  position: number;
  at: number;
  data: unknown;
  payloadId?: string;
}

export interface LogRange {
  /** Exclusive; `before` instead reads backwards. Without either, reading starts at the oldest entry. */
  after?: number;
  before?: number;
  limit: number;
  /** Leaves `data` out, for a quick scan. */
  withoutData?: boolean;
}

export interface LogPage {
  entries: LogEntry[];
  /** Entries up to this position are gone. */
  droppedThrough: number;
  /** The newest position. */
  last: number;
}

// A space

export interface Backlog {
  /** Publications that are not fully fanned out. */
  outbox: number;
  /** Every lease queue that holds anything, and perhaps some that were emptied lately. */
  queues: string[];
  /** What counts against the quota. */
  bytes: number;
}

/** What the store needs from the process that uses a space, and what it tells it. */
export interface SpaceHost {
  /** The space's clock, which a test can move. */
  now(): number;
  realNow(): number;
  /** One commit, in order, before the call that learnt of it resolves. */
  documentsChanged(changes: DocumentChange[], revision: number): void;
  /** Every document, at first and whenever the changes in between are no longer known. */
  documentsLoaded(documents: DocumentChange[], revision: number): void;
  /** A hint that the queue may have something new to lease, and how many items, if that is known. */
  queueReady(queue: string, added?: number): void;
  refused(refusal: Refusal): void;
  /** Asks for `sweep` to be called within this time. */
  sweepWithin(ms: number): void;
  /** The space was dropped, or the store lost it. */
  gone(): void;
}

/**
 * Calls made in one turn of the event loop take effect in order.
 *
 * A caller that planned a call from the host's documents without refreshing them first passes the `guard` that it
 * read before planning. The call then throws `StaleDocuments`, and does nothing, if another replica had changed any.
 */
export interface SpaceStore<P extends Payload> {
  readonly guard: number;
  /** Brings the host's documents up to date. */
  refresh(): Promise<void>;
  /** False if an expectation failed. Either way the host's documents are up to date afterwards. */
  commit(commit: Commit, guard?: number): Promise<boolean>;

  /** Appends to the outbox, and fans out as much as one bounded step allows; `sweep` does the rest. */
  accept(publications: Publication<P>[], guard?: number): Promise<Accepted[]>;

  /** Gives undefined for an entry whose queue is not open. */
  append(entries: (Entry<P> & { target: Target })[], guard?: number): Promise<(Appended | undefined)[]>;
  lease(queue: string, request: LeaseRequest, guard?: number): Promise<Leased<P>>;
  /** Removes items. In an ordered queue, only while their lease lasts. */
  acknowledge(queue: string, receipts: Receipt[], guard?: number): Promise<ReceiptOutcome[]>;
  /** Makes each lease end `ms` from now. */
  extend(queue: string, receipts: (Receipt & { ms: number })[], guard?: number): Promise<ReceiptOutcome[]>;
  /** Ends each lease, and frees the item `ms` from now by the space's clock. */
  postpone(queue: string, receipts: (Receipt & { ms: number })[]): Promise<ReceiptOutcome[]>;
  /** Moves an item to another queue, where it starts afresh. It stays if that queue is closed. */
  transfer(queue: string, receipt: Receipt, target: Target): Promise<ReceiptOutcome | 'closed'>;
  count(queue: string): Promise<QueueCounts>;
  /** The oldest items, without leasing them. */
  peek(queue: string, limit: number): Promise<PeekedItem<P>[]>;
  /** Also forgets what the queue has seen. */
  purge(queue: string): Promise<void>;

  /** With `unhurried`, it may wait some milliseconds to share the cost of the space's next call. */
  appendLog(log: string, records: LogRecord<P>[], cap: LogCap, options?: { unhurried: boolean }): Promise<void>;
  readLog(log: string, range: LogRange): Promise<LogPage>;
  /** Drops its entries; positions go on rising. With `forget`, nothing of the log is left and they start again. */
  clearLog(log: string, options?: { forget: boolean }): Promise<void>;
  /** Gives undefined for one that nothing refers to any more. */
  payloads(ids: string[]): Promise<(P | undefined)[]>;

  /** Empties the outbox, every queue and every log, and forgets every deduplication id. Documents stay. */
  clear(): Promise<void>;
  backlog(): Promise<Backlog>;
  /** One bounded slice of fan-out, expiry and freeing. Gives the time until the next is due, if any is. */
  sweep(): Promise<number | undefined>;
  /** Lets go of what this process holds for the space. */
  release(): void;
}

export interface SpaceRecord {
  name: string;
  incarnation: string;
  madeBy?: string;
}

export interface SpaceLimits {
  quotaBytes: number;
  outbox: LogCap;
  dedupWindowMs: number;
}

/** The register of spaces and replicas, which lives apart from every space. */
export interface Store<P extends Payload> {
  /** Whether calls can be served now. */
  readonly available: boolean;

  findSpace(name: string): Promise<SpaceRecord | undefined>;
  listSpaces(): Promise<SpaceRecord[]>;
  /** Gives the space of that name, which is another's if that came first. */
  createSpace(record: SpaceRecord): Promise<SpaceRecord>;
  /** Frees everything in that incarnation. */
  dropSpace(record: SpaceRecord): Promise<void>;
  openSpace(record: SpaceRecord, host: SpaceHost, codec: PayloadCodec<P>): SpaceStore<P>;

  /** A value that all replicas agree on: the first one offered. */
  shared(name: string, make: () => Promise<string>): Promise<string>;
  /** Called when work may lie unattended: at first, after an outage, and when another replica has stopped. */
  onOrphanedWork(listener: () => void): void;
  close(): Promise<void>;
}

export class StaleDocuments extends Error {}

/** Nothing is wrong with the call; it may be tried again. */
export class StoreUnavailable extends Error {}

/** The space was dropped or lost before the call could take effect. */
export class SpaceGone extends StoreUnavailable {}

/** The space's quota or the store's own memory is used up. Calls that free memory still work. */
export class StoreFull extends Error {}

export const STORE = Symbol('Store');
