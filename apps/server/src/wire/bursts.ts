/** Few enough that clients have work while the server goes on with its own. */
const ENOUGH = 16;

/**
 * Gathers like steps and takes them one after another, once there are enough or the event loop's turn ends. Between
 * single ones, the kernel's work would push their code out of the processor's caches.
 */
export class Bursts {
  private steps: (() => void)[] = [];
  private isScheduled = false;

  constructor(private readonly order: 'oldest first' | 'newest first') {}

  add(step: () => void): void {
    if (this.steps.push(step) >= ENOUGH) this.take();
    else if (!this.isScheduled) {
      this.isScheduled = true;
      setImmediate(this.endTurn);
    }
  }

  private take(): void {
    const { steps } = this;
    this.steps = [];
    for (const step of this.order === 'oldest first' ? steps : steps.reverse()) step();
  }

  private readonly endTurn = (): void => {
    this.isScheduled = false;
    this.take();
  };
}
