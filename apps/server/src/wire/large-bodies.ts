import { channel } from 'node:diagnostics_channel';

const LARGE_BYTES = 65_536;

/** Tells whoever manages the process's heap of each large request or answer. */
export const largeBodies = channel('fanlet.large-body');

export const isLarge = ({ length }: string | Buffer): boolean => length > LARGE_BYTES;

export function noteIfLarge(body: string | Buffer): void {
  if (isLarge(body)) largeBodies.publish(body.length);
}
