import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { freePort } from '../test/support/redis';
import { Install, totalOf } from './support/install';
import { Ledger } from './support/load';
import { median, msOf, range } from './support/loops';
import type { Row, Settings, Store } from './support/report';

const HEALTHY = 10;
const STARTS = 3;
const TURNS = 11;

/** `/0` and up are healthy subscribers, `/429` throttles, and `/hang` never answers. */
async function startSubscribers(ledger: Ledger): Promise<{ url: string } & Disposable> {
  const server = createServer((request, response) => {
    const name = request.url!.slice(1);
    if (name === '429') response.writeHead(429).end();
    else if (name !== 'hang')
      text(request).then(
        (body) => {
          ledger.arrived(Number(name), body);
          response.end();
        },
        (error: Error) => ledger.fail(error),
      );
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}

interface Speed {
  deliveries: number;
  publishMs: number;
  cpu: number;
}

/** Gives a function that measures one turn. The server is frozen between turns, or its retries would slow the other. */
async function contestant(
  parts: AsyncDisposableStack,
  store: Store,
  { random, scale }: Settings,
  withBadOnes: boolean,
): Promise<() => Promise<Speed>> {
  const ledger = new Ledger(random, HEALTHY);
  const { url } = parts.use(await startSubscribers(ledger));
  const install = parts.use(await Install.start(store, ['--auto-confirm']));
  const { client } = install;
  const topic = await client.createTopic('hooks');
  const endpoints = range(HEALTHY).map((at) => `${url}/${at}`);
  if (withBadOnes) endpoints.push(`${url}/hang`, `${url}/429`, `http://127.0.0.1:${await freePort()}/`);
  for (const endpoint of endpoints) await client.subscribe(topic, endpoint);
  await ledger.drive(client, topic, 1500 * scale);
  install.signal('SIGSTOP');

  return async () => {
    install.signal('SIGCONT');
    let delivered = 0;
    const start = performance.now();
    const cpu = await install.cpuOf(async () => (delivered = await ledger.drive(client, topic, 400 * scale)));
    const deliveries = (1000 * delivered) / (performance.now() - start);

    // A burst that waits for no delivery shows Publish's own speed.
    const publishMs = await msOf(async () => {
      for (const _ of range(200 * scale)) await client.publish(topic, ledger.nextBody());
    });
    await ledger.untilOutstanding(0);
    install.signal('SIGSTOP');
    return { deliveries, publishMs, cpu: totalOf(cpu) };
  };
}

/**
 * Ten healthy HTTP subscribers, alone and beside one that hangs, one that answers 429 and one that refuses. The two
 * servers take short turns, so that a change in the machine's speed strikes both.
 */
export async function independence(store: Store, settings: Settings): Promise<Row> {
  const pairs: Record<'alone' | 'beside', Speed>[] = [];
  for (const _ of range(STARTS)) {
    await using parts = new AsyncDisposableStack();
    const alone = await contestant(parts, store, settings, false);
    const beside = await contestant(parts, store, settings, true);
    for (const _turn of range(TURNS)) pairs.push({ alone: await alone(), beside: await beside() });
  }
  const medianOf = (figure: (pair: (typeof pairs)[number]) => number): number => median(pairs.map(figure));
  return {
    'Deliveries/s, alone': medianOf(({ alone }) => alone.deliveries),
    'Deliveries, % of alone': medianOf(({ alone, beside }) => (100 * beside.deliveries) / alone.deliveries),
    'Publish, % of alone': medianOf(({ alone, beside }) => (100 * alone.publishMs) / beside.publishMs),
    'CPU a delivery, % of alone': medianOf(({ alone, beside }) => (100 * beside.cpu) / alone.cpu),
  };
}
