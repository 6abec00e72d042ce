import { readdir, readFile } from 'node:fs/promises';
import { constants, getPriority, setPriority } from 'node:os';

/** At this much lower, the pool's four threads together weigh as much as one. */
const STEPS_LOWER = 6;

/**
 * Node's thread pool signs messages. With few cores it would crowd out the event loop, which has to send them, and then
 * stand idle while the loop caught up. Only Linux gives each thread a priority of its own.
 */
export async function favourEventLoop(): Promise<void> {
  if (process.platform !== 'linux') return;
  const priority = Math.min(getPriority() + STEPS_LOWER, constants.priority.PRIORITY_LOW);
  // Reading the folder also starts the pool.
  for (const thread of await readdir('/proc/self/task')) {
    const name = await readFile(`/proc/self/task/${thread}/comm`, 'utf8');
    if (name.startsWith('libuv-worker')) setPriority(Number(thread), priority);
  }
}
