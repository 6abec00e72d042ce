import { IncomingMessage } from 'node:http';

/** Hands its body straight to a reader that never has to wait, which spares each call a stream's five ticks. */
export class DirectRequest extends IncomingMessage {
  /** Gets each chunk, and then null. Unless it is set as the request arrives, the request is an ordinary stream. */
  reader: ((chunk: Buffer | null) => void) | undefined;

  override push(chunk: Buffer | null): boolean {
    const { reader } = this;
    if (!reader) return super.push(chunk);
    if (chunk) this.emit('data', chunk);
    else this.reader = undefined;
    reader(chunk);
    return true;
  }
}
