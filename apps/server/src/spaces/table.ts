import { BTreeEx as BTree } from 'sorted-btree/extended/index.js';
import type { Index } from './collection';
import { weightOf } from './document-room';

export interface Versioned<T> {
  value: T;
  revision: number;
  weight: number;
}

export type Watcher<T> = (key: string, after: T | undefined, before: T | undefined) => void;

const NO_KEYS: ReadonlySet<string> = new Set();
const byCodeUnit = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

/** This process's copy of one collection. */
export class Table<T> {
  readonly rows = new Map<string, Versioned<T>>();
  readonly watchers: Watcher<T>[] = [];
  private readonly ordered = new BTree<string, T>(undefined, byCodeUnit);
  private readonly indexes = new Map<Index<T>, Map<string, Set<string>>>();

  /** Gives the weight that it gained. */
  set(key: string, value: T | undefined, revision: number): number {
    const row = this.rows.get(key);
    const before = row?.value;
    const weight = weightOf(value);
    if (value === undefined) {
      this.rows.delete(key);
      this.ordered.delete(key);
    } else {
      this.rows.set(key, { value, revision, weight });
      this.ordered.set(key, value);
    }
    for (const [index, terms] of this.indexes) reindex(index, terms, key, value, before);
    for (const watcher of this.watchers) watcher(key, value, before);
    return weight - (row?.weight ?? 0);
  }

  *range(prefix: string, after: string | undefined): Generator<[string, T]> {
    for (const entry of this.ordered.entries(after !== undefined && after > prefix ? after : prefix)) {
      if (!entry[0].startsWith(prefix)) return;
      if (entry[0] !== after) yield entry;
    }
  }

  find(index: Index<T>, term: string): ReadonlySet<string> {
    let terms = this.indexes.get(index);
    if (!terms) {
      this.indexes.set(index, (terms = new Map()));
      for (const [key, { value }] of this.rows) reindex(index, terms, key, value, undefined);
    }
    return terms.get(term) ?? NO_KEYS;
  }
}

function reindex<T>(index: Index<T>, terms: Map<string, Set<string>>, key: string, after?: T, before?: T): void {
  for (const term of before === undefined ? [] : index.termsOf(before)) {
    const keys = terms.get(term);
    if (keys?.delete(key) && keys.size === 0) terms.delete(term);
  }
  for (const term of after === undefined ? [] : index.termsOf(after)) {
    terms.set(term, (terms.get(term) ?? new Set<string>()).add(key));
  }
}
