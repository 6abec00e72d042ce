/** Few enough that clients have work while the server goes on with its own. */
const BURST = 16;

const calls: (() => void)[] = [];
const answers: (() => void)[] = [];
let isScheduled = false;

function takeAll(steps: (() => void)[]): void {
  for (const step of steps.splice(0)) step();
}

function endTurn(): void {
  isScheduled = false;
  takeAll(answers);
  if (calls.length > 0) schedule();
}

/** Promises run between the two, so a call that waits for nothing is answered in the turn that it came in. */
function schedule(): void {
  isScheduled = true;
  setImmediate(takeAll, calls);
  setImmediate(endTurn);
}

function gather(steps: (() => void)[]): void {
  if (steps.length >= BURST) takeAll(steps);
  else if (!isScheduled) schedule();
}

/** Serves one turn's calls together. Between single ones, the kernel would push their code out of the processor's caches. */
export function serveInBurst(serve: () => void): void {
  calls.push(serve);
  gather(calls);
}

/**
 * Sends one turn's answers together. Waking a sleeping client costs more than most calls do, and one that is still
 * reading needs no waking. The newest goes first, so a long poll gets a message ahead of the receipt for its publish.
 */
export function sendInBurst(send: () => void): void {
  answers.unshift(send);
  gather(answers);
}
