import { channel } from 'node:diagnostics_channel';

const LARGE_BYTES = 65_536;

/** Tells whoever manages the process's heap of each large request or answer. */
export const largeBodies = channel('fanlet.large-body');

export function noteIfLarge({ length }: string | Buffer): boolean {
  if (length <= LARGE_BYTES) return false;
  largeBodies.publish(length);
  return true;
}
