import type { Message } from '../../messages/message';
import { Alarm } from '../../spaces/alarm';
import type { Space } from '../../spaces/space';
import type { Item } from '../../store/port';
import { deliveryPolicyOf, usesDeliveryPolicy } from '../delivery-policy';
import type { Delivery, SendResult } from '../senders/sender';
import type { Traffic } from './traffic';

const MAX_SENDS = 32;
/** After this many retryable failures in a row, a subscriber gets one try in each gap while others need the time. */
const FAILURES_BEFORE_PACING = 10;
const PACING_GAP_MS = 100;

/** What this process knows of one subscription's deliveries. It paces them by not leasing, which uses up no retries. */
export class Lane {
  readonly sending: Item<Message>[] = [];
  /** Places taken for a lease that has not come back yet. */
  reserved = 0;
  /** In real time, as is the next. */
  askedAt = 0;
  private startedAt = 0;
  /** Of the latest message. */
  messageSize = 0;
  private failures = 0;
  /** One, until the first copy has shown what the subscription asks for. */
  private perLease = 1;
  private perSecond: number | undefined;
  private allowance = Infinity;
  /** By the space's clock. */
  private refilledAt = 0;
  private readonly alarm: Alarm;

  constructor(
    readonly space: Space,
    readonly queue: string,
    private readonly traffic: Traffic,
    readonly wake: () => void,
    /** When it was made, or a copy last got through. */
    public healthyAt: number,
  ) {
    this.alarm = new Alarm(wake);
  }

  /** How many more copies it could start. If it is time that stands in the way, it wakes itself later. */
  wanted(now: number): number {
    this.askedAt = now;
    const most = Math.min(this.perLease, MAX_SENDS - this.sending.length, this.unthrottled());
    if (most <= 0 || this.failures < FAILURES_BEFORE_PACING || !this.traffic.isBusy(now)) return most;
    const waitMs = this.startedAt + PACING_GAP_MS - now;
    if (waitMs <= 0) return 1;
    this.alarm.within(waitMs);
    return 0;
  }

  started(item: Item<Message>, { topic, subscription, message }: Delivery): void {
    this.sending.push(item);
    this.startedAt = this.askedAt;
    this.messageSize = message.size;
    // A larger lease could hold two copies of one group, and the second must wait for the first to succeed.
    this.perLease = topic.fifo ? 1 : MAX_SENDS;
    this.perSecond = usesDeliveryPolicy(subscription)
      ? deliveryPolicyOf(topic, subscription).throttlePolicy?.maxReceivesPerSecond
      : undefined;
    if (this.perSecond === undefined) return;
    this.refill(this.perSecond);
    this.allowance--;
  }

  ended(item: Item<Message>, { cause, retryable }: SendResult): void {
    this.sending.splice(this.sending.indexOf(item), 1);
    this.failures = retryable ? this.failures + 1 : 0;
    if (cause) return;
    this.healthyAt = this.askedAt;
    this.traffic.count++;
  }

  private unthrottled(): number {
    if (this.perSecond === undefined) return Infinity;
    this.refill(this.perSecond);
    if (this.allowance < 1) this.alarm.within(Math.ceil(((1 - this.allowance) * 1000) / this.perSecond));
    return Math.floor(this.allowance);
  }

  /** At most a second's worth is saved up. */
  private refill(perSecond: number): void {
    const now = this.space.now();
    this.allowance = Math.min(perSecond, this.allowance + (Math.max(now - this.refilledAt, 0) * perSecond) / 1000);
    this.refilledAt = now;
  }
}
