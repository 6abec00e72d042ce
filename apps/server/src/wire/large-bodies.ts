import { channel } from 'node:diagnostics_channel';

export const LARGE_BYTES = 65_536;

/** Tells whoever manages the process's heap of each large request or answer. */
export const largeBodies = channel('fanlet.large-body');

export function noteIfLarge(bytes: number): void {
  if (bytes > LARGE_BYTES) largeBodies.publish(bytes);
}
