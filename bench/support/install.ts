import { setTimeout as sleep } from 'node:timers/promises';
import { FanletClient } from '@fanlet/client';
import { startRedis, startRedisCluster, type RedisProcess } from '../../test/support/redis';
import type { Client } from './client';
import { sum } from './loops';
import { cpuMicros, Program } from './program';
import type { Store } from './report';

/** Microseconds of CPU. */
export interface Cpu {
  service: number;
  redis: number | undefined;
}

export const totalOf = ({ service, redis = 0 }: Cpu): number => service + redis;

const SLOWLOG = ['--slowlog-log-slower-than', '1000', '--slowlog-max-len', '100000'];

/** Fanlet's replicas and their Redis. */
export class Install {
  readonly url: string;
  readonly client: Client;
  readonly api: FanletClient;

  private constructor(
    readonly replicas: Program[],
    readonly shards: RedisProcess[],
    private readonly parts: AsyncDisposableStack,
  ) {
    ({ url: this.url, client: this.client } = replicas[0]!);
    this.api = new FanletClient({ url: this.url });
  }

  static async start(store: Store, flags: string[] = []): Promise<Install> {
    if (store === 'memory') return Install.serving([], 1, flags);
    const redis = await startRedis(SLOWLOG);
    return Install.serving([redis], 1, [...flags, '--redis-url', redis.url]);
  }

  static async cluster(replicas: number): Promise<Install> {
    const { nodes, url } = await startRedisCluster(SLOWLOG);
    return Install.serving(nodes, replicas, ['--redis-url', url]);
  }

  private static async serving(shards: RedisProcess[], count: number, flags: string[]): Promise<Install> {
    await using parts = new AsyncDisposableStack();
    for (const shard of shards) parts.use(shard);
    const replicas: Program[] = [];
    while (replicas.length < count) replicas.push(parts.use(await Program.fanlet(flags)));
    return new Install(replicas, shards, parts.move());
  }

  /** The CPU for each unit of work. `work` gives how many units it did. */
  async cpuOf(work: () => Promise<number>): Promise<Cpu> {
    const read = (parts: (Program | RedisProcess)[]): number => sum(parts.map((part) => cpuMicros(part.process)));
    const [service, redis] = [read(this.replicas), read(this.shards)];
    const units = await work();
    return {
      service: (read(this.replicas) - service) / units,
      redis: this.shards.length > 0 ? (read(this.shards) - redis) / units : undefined,
    };
  }

  signal(signal: 'SIGSTOP' | 'SIGCONT'): void {
    for (const part of [...this.replicas, ...this.shards]) part.process.kill(signal);
  }

  /** Waits for work that goes on after its call is answered, such as freeing a purged queue. */
  async untilIdle(): Promise<void> {
    const deadline = Date.now() + 120_000;
    while (totalOf(await this.cpuOf(() => sleep(250, 250_000))) > 0.02)
      if (Date.now() > deadline) throw new Error('The server does not come to rest');
  }

  /** Since the last call. Redis logs only those over 1 ms. */
  async longestScriptMs(): Promise<number | undefined> {
    let longest: number | undefined;
    for (const { client } of this.shards) {
      const entries = (await client.slowlog('GET', -1)) as [id: number, at: number, micros: number, words: string[]][];
      await client.slowlog('RESET');
      const scripts = entries.filter(([, , , [command]]) => command!.startsWith('eval'));
      longest = scripts.reduce((most, [, , micros]) => Math.max(most, micros / 1000), longest ?? 0);
    }
    return longest;
  }

  /** What Redis's keys take, without its buffers. */
  async redisMb(): Promise<number | undefined> {
    const infos = await Promise.all(this.shards.map(({ client }) => client.info('memory')));
    const bytes = infos.map((info) => Number(/used_memory_dataset:(\d+)/.exec(info)![1]));
    return bytes.length > 0 ? sum(bytes) / 2 ** 20 : undefined;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.parts.disposeAsync();
  }
}
