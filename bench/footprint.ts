import { setTimeout as sleep } from 'node:timers/promises';
import { expectEqual } from './support/client';
import { Install } from './support/install';
import { roundTrip, wire } from './support/load';
import { forEach, median, range } from './support/loops';
import { Program } from './support/program';
import { rowsOf, type Row, type Settings, type Table } from './support/report';

/** Memory is given back only after half a minute of rest. */
const REST_MS = 45_000;

async function starts(start: () => Promise<Install | Program>): Promise<Row> {
  const runs: { ms: number; mb: number }[] = [];
  for (const _ of range(5)) {
    await using started = await start();
    const server = started instanceof Install ? started.replicas[0]! : started;
    await sleep(1000);
    runs.push({ ms: server.startMs, mb: server.residentMb() });
  }
  return { 'First answer, ms': median(runs.map(({ ms }) => ms)), 'Idle, MB': median(runs.map(({ mb }) => mb)) };
}

async function idleSpaces(install: Install, { scale }: Settings): Promise<Row> {
  const count = Math.round(1000 * scale);
  await forEach(0, count, async (at) => {
    const client = install.client.inSpace(`s${at}`);
    await roundTrip(client, await wire(client, { queues: 1, raw: true }));
  });
  // The rest begins once each space has written the counts of this minute.
  await sleep(60_000 - (Date.now() % 60_000) + REST_MS);
  const { service, redis } = await install.cpuOf(() => sleep(4000, 4_000_000 / 100));
  return {
    Spaces: count,
    'Service, % of a core': service,
    'Redis, % of a core': redis,
    'Service, MB': install.replicas[0]!.residentMb(),
    'Redis, MB': await install.redisMb(),
  };
}

async function fillAndDrain(install: Install, { random, scale }: Settings): Promise<Row[]> {
  const { client } = install;
  const reading = async (When: string): Promise<Row> => ({
    When,
    'Service, MB': install.replicas[0]!.residentMb(),
    'Redis, MB': await install.redisMb(),
    'Redis keys': await install.shards[0]?.client.dbsize(),
  });
  const queue = await client.createQueue('held');
  const entries = range(10).map(() => ({ MessageBody: random.letters(2000) }));
  const batches = Math.round(5000 * scale);
  const rows = [await reading('Empty')];
  await forEach(0, batches, () => client.batch('SendMessageBatch', queue, entries));
  rows.push(await reading(`Holding ${(10 * batches).toLocaleString('en-US')} messages of 2 KB`));
  await forEach(0, batches, async () => expectEqual('Received', (await client.take(queue, 10, 0)).length, 10));
  expectEqual('Messages left over', await client.depth(queue), 0);
  await sleep(REST_MS);
  return [...rows, await reading(`${REST_MS / 1000} s after the last is deleted`)];
}

export async function* footprint(settings: Settings): AsyncGenerator<Table> {
  const { stores, peerCommand } = settings;
  const rows: Row[] = [];
  for (const store of stores)
    rows.push(...(await rowsOf({ Server: `Fanlet, ${store}` }, () => starts(() => Install.start(store)))));
  if (peerCommand) {
    const start = (): Promise<Program> => Program.start(peerCommand.trim().split(/\s+/));
    rows.push(...(await rowsOf({ Server: 'Peer' }, () => starts(start))));
  }
  yield { title: 'Start, as the median of five', rows };

  // These mostly wait, and measure nothing that a neighbour changes.
  const onEachStore = async (
    measure: (install: Install, settings: Settings) => Promise<Row | Row[]>,
  ): Promise<Row[]> => {
    const runs = stores.map((Store) =>
      rowsOf({ Store }, async () => {
        await using install = await Install.start(Store);
        return await measure(install, settings);
      }),
    );
    return (await Promise.all(runs)).flat();
  };
  yield { title: 'Idle, with a topic and a queue in each space', rows: await onEachStore(idleSpaces) };
  yield { title: 'Memory as messages come and go', rows: await onEachStore(fillAndDrain) };
}
