import { AwsError } from '../aws/errors';
import type { Commit, QueueSettings } from '../store/port';
import { storeKey, type Collection } from './collection';
import type { Documents } from './documents';
import type { Space } from './space';
import type { Versioned } from './table';

/** Stages writes. They are committed only if no document that was read or written through it has changed meanwhile. */
export class Transaction {
  /** What it replaces, in collections that keep earlier versions. */
  readonly replaced: [key: string, row: Versioned<unknown>][] = [];
  /** Run in order once it has committed. */
  readonly afterwards: ((space: Space) => Promise<unknown>)[] = [];
  private readonly expected = new Map<string, number>();
  private readonly writes = new Map<string, unknown>();
  private readonly opened: QueueSettings[] = [];
  private readonly closed: string[] = [];

  /** @param documents For ranges and indexes, which do not show staged writes and are not guarded. */
  constructor(
    readonly documents: Documents,
    readonly now: number,
  ) {}

  get<T>(collection: Collection<T>, key: string): T | undefined {
    const name = storeKey(collection, key);
    if (this.writes.has(name)) return this.writes.get(name) as T | undefined;
    const row = this.documents.versioned(collection, key);
    this.expected.set(name, row?.revision ?? 0);
    return row?.value;
  }

  put<T>(collection: Collection<T>, key: string, value: T): void {
    this.write(collection, key, value);
  }

  delete(collection: Collection<unknown>, key: string): void {
    if (this.get(collection, key) !== undefined) this.write(collection, key, undefined);
  }

  openQueue(settings: QueueSettings): void {
    this.opened.push(settings);
  }

  closeQueue(id: string): void {
    this.closed.push(id);
  }

  /** Undefined if there is nothing to do. */
  toCommit(): Commit | undefined {
    if (this.writes.size + this.opened.length + this.closed.length === 0) return undefined;
    const commit: Commit = { expect: [], writes: [], open: this.opened, close: this.closed };
    this.expected.forEach((revision, key) => {
      // Half of a surrogate pair has no UTF-8, so Redis would keep another key than this process does.
      if (!key.isWellFormed()) throw new AwsError('InvalidParameterValue', 'A name is not valid Unicode.');
      commit.expect.push([key, revision]);
    });
    this.writes.forEach((value, key) => commit.writes.push({ key, value }));
    return commit;
  }

  private write(collection: Collection<unknown>, key: string, value: unknown): void {
    const name = storeKey(collection, key);
    const row = this.documents.versioned(collection, key);
    if (row && collection.keepsEarlierVersions && !this.writes.has(name)) this.replaced.push([name, row]);
    this.expected.set(name, row?.revision ?? 0);
    this.writes.set(name, value);
  }
}
