import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';
import { PerformanceObserver } from 'node:perf_hooks';
import { runInNewContext } from 'node:vm';

/** For each of its halves, and for new large strings. V8 would let it grow to four times this, for little speed. */
const YOUNG_BYTES = 16 * 2 ** 20;
/** How far the heap may grow past what is live before it is collected. V8 would allow 300. */
const GROWTH_PERCENT = 100;

const TICK_MS = 5000;
const IDLE_UTILIZATION = 0.005;
/** Collecting also discards optimized code, which a pause between two tests should not cost. */
const IDLE_TICKS = 6;

const FIRST_REST_MS = 200;
/** On a slow machine, the first call alone can fill the first of them. */
const FIRST_REST_TRIES = 3;
/** Leaves room for a readiness probe or two. */
const FIRST_REST_UTILIZATION = 0.2;

/** Not `space_size`, which counts only the pages in use. Large strings fill none, and yet make it grow. */
function youngCapacity(): number {
  const young = getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space')!;
  return young.space_used_size + young.space_available_size;
}

/** V8 reads a size limit only as it starts, but it reads the growth factor each time that it grows. */
function boundYoungGeneration(): void {
  let factor = 2;
  new PerformanceObserver(() => {
    const wanted = youngCapacity() > 0.6 * YOUNG_BYTES ? 1 : 2;
    if (wanted !== factor) setFlagsFromString(`--semi-space-growth-factor=${(factor = wanted)}`);
  }).observe({ type: 'gc' });
}

let gc: NodeJS.GCFunction | undefined;

/** Unlike an ordinary collection, this one also shrinks the heap. */
function collectAll(): void {
  if (!gc) {
    setFlagsFromString('--expose-gc');
    gc = runInNewContext('gc') as NodeJS.GCFunction;
  }
  gc({ type: 'major', flavor: 'last-resort' });
}

/** V8 collects garbage only as it allocates, so an idle server would keep the memory of its busiest moment. */
function returnMemoryWhenIdle(): void {
  let last = performance.eventLoopUtilization();
  let idleTicks = 0;
  let hasWorked = true;
  let notBefore = 0;
  setInterval(() => {
    idleTicks = performance.eventLoopUtilization(last).utilization < IDLE_UTILIZATION ? idleTicks + 1 : 0;
    last = performance.eventLoopUtilization();
    hasWorked ||= idleTicks === 0;
    const start = performance.now();
    if (!hasWorked || idleTicks < IDLE_TICKS || start < notBefore) return;
    hasWorked = false;
    collectAll();
    last = performance.eventLoopUtilization();
    // A large live heap takes long to collect, so it is collected seldom.
    notBefore = start + 50 * (performance.now() - start);
  }, TICK_MS).unref();
}

/** Starting leaves 8 MB of garbage. A server that is put to work at once is not held up for it. */
function returnMemoryOfStart(tries = FIRST_REST_TRIES): void {
  const start = performance.eventLoopUtilization();
  setTimeout(() => {
    if (performance.eventLoopUtilization(start).utilization < FIRST_REST_UTILIZATION) collectAll();
    else if (tries > 1) returnMemoryOfStart(tries - 1);
  }, FIRST_REST_MS).unref();
}

/** For a process that is all Fanlet's. Call it once the server is loaded: a changed flag voids Node's compile cache. */
export function keepHeapSmall(): void {
  setFlagsFromString(`--heap-growing-percent=${GROWTH_PERCENT}`);
  // A collection of the young generation is so short that waking helper threads costs more than they save.
  setFlagsFromString('--no-parallel-scavenge');
  boundYoungGeneration();
  returnMemoryOfStart();
  returnMemoryWhenIdle();
}
