import { randomUUID } from 'node:crypto';

/** Counts that have seven hexadecimal digits. */
const [FIRST, LAST] = [0x1000000, 0xfffffff];

let start = '';
let count = LAST;

/** A UUID whose end is a count. It has only to be unique, and a random one takes several times as long to make and write. */
export function nextRequestId(): string {
  if (count++ === LAST) [start, count] = [randomUUID().slice(0, -7), FIRST];
  return start + count.toString(16);
}
