/** Smaller ones cost less to leave to the collector. */
const LEAST_BYTES = 8192;

/**
 * Frees a buffer that will not be read again, so that the next request gets the same memory. Left to the collector, tens
 * of megabytes pile up, and the allocator keeps them for good. Node's small buffers share their memory, and are left.
 */
export function free({ buffer, length }: Buffer): void {
  if (length >= LEAST_BYTES && length === buffer.byteLength) (buffer as ArrayBuffer).transfer(0);
}

/** Frees the parts. */
export function joined(chunks: Buffer[]): Buffer {
  if (chunks.length === 1) return chunks[0]!;
  const whole = Buffer.concat(chunks);
  chunks.forEach(free);
  return whole;
}
