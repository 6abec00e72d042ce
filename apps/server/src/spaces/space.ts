import { EventEmitter } from 'node:events';
import { deriveKey } from '@fanlet/credentials/derived-keys';
import { messageCodec } from '../messages/codec';
import type { Message } from '../messages/message';
import { StaleDocuments, StoreUnavailable } from '../store/port';
import type { DocumentChange, Refusal, SpaceHost, SpaceRecord, SpaceStore, Store } from '../store/port';
import type { DocumentRoom } from './document-room';
import { Documents } from './documents';
import { EARLIER_VERSIONS, earlierVersionsCap, type EarlierVersion } from './earlier-versions';
import { SETTINGS_KEY, spaceSettings, type SpaceSettings } from './settings';
import { Sweeper } from './sweeper';
import { Transaction } from './transaction';

interface SpaceEvents {
  queueReady: [queue: string, added: number];
  refused: [refusal: Refusal];
  /** Whatever was waiting for a time should look again. */
  clockMoved: [];
  /** Background work failed. */
  trouble: [error: unknown];
  /** This process is done with the space: it was dropped, or the server is closing. */
  closed: [];
}

/** Each conflict means that another writer got through, so this many take a crowd all changing one document. */
const MAX_CONFLICTS = 200;

/** A whole separate AWS: its own accounts, regions, resources, history and clock. */
export class Space extends EventEmitter<SpaceEvents> implements SpaceHost {
  readonly name: string;
  readonly documents = new Documents();
  readonly store: SpaceStore<Message>;
  settings: SpaceSettings = {};
  closed = false;
  private charged = 0;
  private readonly sweeper: Sweeper;

  constructor(
    readonly record: SpaceRecord,
    store: Store<Message>,
    private readonly installSecret: string,
    private readonly room: DocumentRoom,
  ) {
    super();
    this.name = record.name;
    this.sweeper = new Sweeper(
      () => this.store.sweep(),
      (error) => this.emit('trouble', error),
    );
    this.documents.watch(spaceSettings, (_, settings) => this.settingsChanged(settings ?? {}));
    this.store = store.openSpace(record, this, messageCodec(this.keyFor('bodies')));
  }

  /** A key that only this incarnation of this space has. */
  keyFor(purpose: string): Buffer {
    return deriveKey(this.installSecret, purpose, this.name, this.record.incarnation);
  }

  now(): number {
    return Date.now() + (this.settings.clockOffsetMs ?? 0);
  }

  realNow(): number {
    return Date.now();
  }

  /**
   * Runs `change` until its writes commit. It may run more than once, so it must do nothing else.
   * @param guard An optimistic caller's. It is checked even if nothing is written, as fresh documents might need a write.
   */
  async transact<Result>(change: (transaction: Transaction) => Result, guard?: number): Promise<Result> {
    for (let conflicts = 0; conflicts < MAX_CONFLICTS; conflicts++) {
      const transaction = new Transaction(this.documents, this.now());
      const result = change(transaction);
      const commit = transaction.toCommit();
      if (commit) {
        this.room.require(this.documents, commit.writes);
        if (!(await this.store.commit(commit, guard))) continue;
      } else if (guard !== undefined) {
        await this.store.refresh();
        if (this.store.guard !== guard) throw new StaleDocuments();
      }
      if (transaction.replaced.length > 0) this.keepEarlierVersions(transaction);
      for (const followUp of transaction.afterwards) await followUp(this);
      return result;
    }
    throw new StoreUnavailable('Too many callers are changing the same resource.');
  }

  changeSettings(change: (settings: SpaceSettings) => SpaceSettings): Promise<void> {
    return this.transact((transaction) =>
      transaction.put(spaceSettings, SETTINGS_KEY, change(transaction.get(spaceSettings, SETTINGS_KEY) ?? {})),
    );
  }

  /** For work that no caller waits for. */
  inBackground(work: Promise<unknown>): void {
    work.catch((error: unknown) => this.emit('trouble', error));
  }

  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.sweeper.stop();
    this.chargeRoom();
    this.emit('closed');
    this.store.release();
  }

  documentsChanged(changes: DocumentChange[], revision: number): void {
    this.documents.apply(changes, revision);
    this.chargeRoom();
  }

  documentsLoaded(documents: DocumentChange[], revision: number): void {
    this.documents.replaceAll(documents, revision);
    this.chargeRoom();
  }

  queueReady(queue: string, added = 1): void {
    this.emit('queueReady', queue, added);
  }

  refused(refusal: Refusal): void {
    this.emit('refused', refusal);
  }

  sweepWithin(ms: number): void {
    this.sweeper.runWithin(ms);
  }

  gone(): void {
    this.close();
  }

  private chargeRoom(): void {
    const bytes = this.closed ? 0 : this.documents.bytes;
    this.room.bytes += bytes - this.charged;
    this.charged = bytes;
  }

  private settingsChanged(settings: SpaceSettings): void {
    const moved = settings.clockOffsetMs !== this.settings.clockOffsetMs;
    this.settings = settings;
    if (!moved) return;
    this.sweeper.runWithin(0);
    this.emit('clockMoved');
  }

  private keepEarlierVersions({ replaced }: Transaction): void {
    const until = this.documents.revision;
    const records = replaced.slice(-earlierVersionsCap.count).map(([key, { value, revision, weight }]) => ({
      data: { key, value, since: revision, until } satisfies EarlierVersion,
      size: weight,
    }));
    this.inBackground(this.store.appendLog(EARLIER_VERSIONS, records, earlierVersionsCap));
  }
}

/** State that a feature keeps for each space in this process, made on first use. */
export class PerSpace<T> {
  private readonly values = new WeakMap<Space, T>();

  constructor(private readonly make: (space: Space) => T) {}

  of(space: Space): T {
    let value = this.values.get(space);
    if (value === undefined) this.values.set(space, (value = this.make(space)));
    return value;
  }
}
