import { SpaceGone, StaleDocuments, StoreFull, StoreUnavailable } from '../port';
import type { DocumentWrite, Refusal, SpaceHost, SpaceLimits, Target } from '../port';
import { quotaExceeded } from '../rules';
import { isOutOfMemory, redisIsFull, type Connection } from './connection';
import { DocumentFeed } from './document-feed';
import { capRow, listOf, targetOf, Texts, type TargetRow } from './encoding';
import type { SpaceKeys } from './keys';

export interface Call {
  name: string;
  /** Roughly, the items that it touches. */
  weight: number;
  arguments: (texts: Texts) => unknown[];
  guard?: number;
  /** It waits a little for another call, as most of a small script's cost is the same whatever it holds. */
  unhurried?: boolean;
  /** Where it will put items. */
  targets?: readonly Target[];
  /** Of a commit. */
  writes?: DocumentWrite[];
}

interface Waiting extends Call {
  resolve(result: never): void;
  reject(error: unknown): void;
}

interface Reply {
  results: unknown[];
  behind: boolean;
  token: string;
  ready: Record<string, number>;
  refused: [string, TargetRow, Refusal['reason']][];
  sweepIn?: number;
}

/** What a space's batcher shares with the others in its process. */
export interface Replica {
  readonly id: string;
  readonly connection: Connection;
  readonly limits: SpaceLimits;
  /** What the name of each replica's channel starts with. */
  readonly channels: string;
  /** Rises, so that Redis can tell a batch that is sent again from a new one. */
  batches: number;
}

/** With the script's own budget for scans, this keeps it to a few milliseconds. */
const MAX_WEIGHT = 400;
/** This many go at once, so that Redis works while the last batch is being answered. Fewer wait a turn for company. */
const ENOUGH_CALLS = 8;
/** So that their leases fit in one batch. */
const MAX_FORETOLD = 16;
const UNHURRIED_MS = 20;

/** Sends a space's calls to Redis, one script at a time, each with all that has gathered since the last. */
export class Batcher {
  readonly documents: DocumentFeed;
  private waiting: Waiting[] = [];
  private busy = false;
  private readonly limits: object;

  /** @param isRegistered Asked after the first batch, which makes the space's keys if it has none. */
  constructor(
    private readonly replica: Replica,
    private readonly keys: SpaceKeys,
    private readonly host: SpaceHost,
    private readonly isRegistered: () => Promise<boolean>,
  ) {
    this.documents = new DocumentFeed(replica.connection, keys, host);
    this.limits = { ...replica.limits, outbox: capRow(replica.limits.outbox) };
  }

  submit<Result>(call: Call): Promise<Result> {
    return new Promise((resolve, reject) => {
      const { name, weight, guard, writes } = call;
      this.waiting.push({ name, weight, arguments: call.arguments, guard, writes, resolve, reject });
      if (this.busy) return;
      if (call.targets) this.foretell(call.targets);
      if (call.unhurried) setTimeout(this.sendForgotten, UNHURRIED_MS);
      else this.sendSoon();
    });
  }

  /** Wakes takers ahead of time, so that their leases follow the items in the same script and save a round trip. */
  private foretell(targets: readonly Target[]): void {
    if (targets.length > MAX_FORETOLD) return;
    for (const { queue, delayMs } of targets) if (!delayMs) this.host.queueReady(queue);
  }

  private readonly sendForgotten = (): void => {
    if (!this.busy && this.waiting.length > 0) this.sendSoon();
  };

  private sendSoon(): void {
    this.busy = true;
    setImmediate(() => void this.sendNext());
  }

  private async sendNext(): Promise<void> {
    const calls = this.takeBatch();
    try {
      if (calls.length > 0) await this.run(calls);
    } catch (error) {
      // Those behind would only wait for the same answer.
      const failed = error instanceof StoreUnavailable ? [...calls, ...this.waiting.splice(0)] : calls;
      for (const call of failed) call.reject(error);
      if (error instanceof SpaceGone) this.host.gone();
      // The batch may have run, and asked for a sweep in the reply that was lost.
      else this.host.sweepWithin(1000);
    }
    if (this.waiting.length >= ENOUGH_CALLS) void this.sendNext();
    else if (this.waiting.length > 0) this.sendSoon();
    else this.busy = false;
  }

  private takeBatch(): Waiting[] {
    const calls: Waiting[] = [];
    let taken = 0;
    for (let weight = 0; taken < this.waiting.length; taken++) {
      const call = this.waiting[taken]!;
      if (calls.length > 0 && weight + call.weight > MAX_WEIGHT) break;
      weight += call.weight;
      if (call.guard === undefined || call.guard === this.documents.surprises) calls.push(call);
      else call.reject(new StaleDocuments());
    }
    this.waiting = this.waiting.slice(taken);
    return calls;
  }

  private async run(calls: Waiting[]): Promise<void> {
    const isFirst = this.documents.epoch.revision < 0;
    const text = await this.send(calls, isFirst);
    if (text === 'OUTDATED') throw new StoreUnavailable('The call reached Redis too late.');
    const reply = text === 'GONE' ? undefined : (JSON.parse(text) as Reply);
    const exists =
      reply && (!isFirst || (await this.isRegistered())) && (!reply.behind || (await this.documents.catchUp()));
    if (!exists) throw new SpaceGone('The space was dropped, or Redis has lost it.');

    calls.forEach((call, at) => {
      const result = reply.results[at];
      if (call.writes && !reply.behind && typeof result === 'number' && result > 0)
        this.documents.applyOwn(call.writes, result, reply.token);
      this.settle(call, result);
    });
    for (const queue in reply.ready) this.host.queueReady(queue, reply.ready[queue]);
    for (const [payloadId, target, reason] of listOf(reply.refused))
      this.host.refused({ payloadId, target: targetOf(target), reason });
    if (reply.sweepIn !== undefined) this.host.sweepWithin(reply.sweepIn);
  }

  private send(calls: Waiting[], create: boolean): Promise<string> {
    const { replica, keys, host, limits } = this;
    const texts = new Texts();
    const batch = {
      replica: replica.id,
      number: ++replica.batches,
      channels: replica.channels,
      ...this.documents.epoch,
      now: host.now(),
      realNow: host.realNow(),
      limits,
      create,
      calls: calls.map((call) => [call.name, call.guard !== undefined, ...call.arguments(texts)]),
    };
    const withArguments = (header: object): string[] => [keys.state, keys.absent, JSON.stringify(header), ...texts.all];
    return replica.connection.run((client) =>
      client.runBatch(withArguments(batch)).catch((error: unknown) => {
        // Calls that free memory must still get through.
        if (isOutOfMemory(error)) return client.runBatchWhenFull(withArguments({ ...batch, outOfMemory: true }));
        throw error;
      }),
    );
  }

  private settle(call: Waiting, result: unknown): void {
    const { stale, full } = (Array.isArray(result) ? {} : result) as { stale?: true; full?: 'quota' | 'memory' };
    if (stale) call.reject(new StaleDocuments());
    else if (full)
      call.reject(full === 'quota' ? new StoreFull(quotaExceeded(this.replica.limits.quotaBytes)) : redisIsFull());
    else call.resolve(result as never);
  }
}
