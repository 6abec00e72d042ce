import { Alarm } from '../../spaces/alarm';

interface Waiter {
  /** How many messages it can take. */
  capacity: number;
  wake(): void;
}

/** The long polls of one queue. It wakes only as many as there are messages for, oldest first. */
export class WaitingRoom {
  /** Long polls that are under way, whether waiting or leasing. */
  visitors = 0;
  private readonly waiters = new Set<Waiter>();
  private readonly alarm = new Alarm(() => this.wakeSome());
  private arrivals = 0;
  private isWaking = false;

  /** Calls are served in bursts, so by the next tick all of this burst's messages are in. */
  arrived(count: number): void {
    this.arrivals += count;
    if (this.isWaking) return;
    this.isWaking = true;
    process.nextTick(() => {
      this.isWaking = false;
      this.wakeSome();
    });
  }

  /** What a lease said of when the next message is free. */
  expect(inMs: number | undefined): void {
    if (inMs !== undefined) this.alarm.within(inMs);
  }

  /** Resolves when there may be a message, or when the time is up. */
  wait(capacity: number, ms: number): Promise<void> {
    if (this.arrivals > 0) this.alarm.within(0);
    return new Promise((resolve) => {
      const wake = (): void => {
        this.waiters.delete(waiter);
        clearTimeout(timer);
        resolve();
      };
      const waiter = { capacity, wake };
      const timer = setTimeout(wake, ms);
      this.waiters.add(waiter);
    });
  }

  close(): void {
    this.alarm.cancel();
    for (const waiter of this.waiters) waiter.wake();
  }

  private wakeSome(): void {
    // With nobody waiting yet, the news is kept for a visitor whose lease may have just missed it.
    if (this.waiters.size === 0) {
      this.arrivals = 1;
      return;
    }
    for (const waiter of this.waiters) {
      waiter.wake();
      if ((this.arrivals -= waiter.capacity) <= 0) break;
    }
    this.arrivals = 0;
  }
}
