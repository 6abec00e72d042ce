import { setFlagsFromString } from 'node:v8';

/**
 * A collection that finds no request under way drops the hidden classes of all that a request makes, and with them the
 * optimized code. Tests call in bursts, so the server would start nearly every one cold.
 */
export function keepCodeOptimized(): void {
  setFlagsFromString('--retain-maps-for-n-gc=1000');
  // These collections, which V8 starts after 8 s of quiet, retain none. `keepHeapSmall` makes one after a longer rest.
  setFlagsFromString('--memory-reducer-gc-count=0');
  // V8 would wait for 3,000 calls.
  setFlagsFromString('--invocation-count-for-turbofan=600');
}
