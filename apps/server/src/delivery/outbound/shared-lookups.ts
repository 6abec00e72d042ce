import type { LookupAddress } from 'node:dns';
import type { Resolver } from './address-guard';

/**
 * Node makes only two lookups at a time. A subscriber whose name gets no answer would queue one for each of its
 * connections, ahead of everyone else's, so those that overlap share one. No answer is kept.
 */
export function sharingLookups(resolve: Resolver): Resolver {
  const underWay = new Map<string, Promise<LookupAddress[]>>();
  return (hostname, options) =>
    underWay.getOrInsertComputed(hostname, () => resolve(hostname, options).finally(() => underWay.delete(hostname)));
}
