import type { DocumentChange } from '../store/port';
import { splitStoreKey, type Collection, type Index } from './collection';
import { Table, type Versioned, type Watcher } from './table';

/** This process's copy of all of a space's documents, so that reading one never waits. The store keeps it current. */
export class Documents {
  /** The number of the latest commit that it reflects. */
  revision = 0;
  bytes = 0;
  private readonly tables = new Map<string, Table<unknown>>();

  get<T>(collection: Collection<T>, key: string): T | undefined {
    return this.table<T>(collection.name).rows.get(key)?.value;
  }

  versioned<T>(collection: Collection<T>, key: string): Versioned<T> | undefined {
    return this.table<T>(collection.name).rows.get(key);
  }

  /** In key order. Do not hold on to it across an `await`. */
  range<T>(collection: Collection<T>, prefix = '', after?: string): Iterable<[string, T]> {
    return this.table<T>(collection.name).range(prefix, after);
  }

  /** In the order in which this process first saw them. */
  *inOrderOfArrival<T>(collection: Collection<T>): Generator<[string, T]> {
    for (const [key, { value }] of this.table<T>(collection.name).rows) yield [key, value];
  }

  values<T>(collection: Collection<T>, prefix = ''): T[] {
    return Array.from(this.range(collection, prefix), ([, value]) => value);
  }

  size(collection: Collection<unknown>): number {
    return this.table(collection.name).rows.size;
  }

  /** The keys of the documents that have this term. */
  find<T>(index: Index<T>, term: string): ReadonlySet<string> {
    return this.table<T>(index.collection.name).find(index, term);
  }

  /** Tells of every later change, whichever replica made it. */
  watch<T>(collection: Collection<T>, watcher: Watcher<T>): void {
    this.table<T>(collection.name).watchers.push(watcher);
  }

  /** Every key of every collection, as the store names them. */
  storeKeys(): string[] {
    return [...this.tables].flatMap(([name, { rows }]) => Array.from(rows.keys(), (key) => `${name} ${key}`));
  }

  weightAt(storeKey: string): number {
    const [name, key] = splitStoreKey(storeKey);
    return this.table(name).rows.get(key)?.weight ?? 0;
  }

  apply(changes: DocumentChange[], revision: number): void {
    this.revision = revision;
    for (const change of changes) {
      const [name, key] = splitStoreKey(change.key);
      this.bytes += this.table(name).set(key, change.value, change.revision);
    }
  }

  replaceAll(documents: DocumentChange[], revision: number): void {
    const kept = new Set(documents.map(({ key }) => key));
    const deletions = this.storeKeys().flatMap((key) => (kept.has(key) ? [] : [{ key, revision }]));
    this.apply([...deletions, ...documents], revision);
  }

  private table<T>(name: string): Table<T> {
    let table = this.tables.get(name);
    if (!table) this.tables.set(name, (table = new Table()));
    return table as Table<T>;
  }
}
