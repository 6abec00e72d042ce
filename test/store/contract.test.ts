import { OUTBOX, SpaceGone, StaleDocuments, StoreFull, type Target } from '@fanlet/server/store/port';
import { describe, expect, test } from 'vitest';
import { Host, newSpace, REDIS_KINDS, storeOn, text } from './harness';

const to = (queue: string, more: Partial<Target> = {}): Target => ({ queue, tag: '', ...more });

function send({ space }: Host, queue: string, ...texts: string[]) {
  return space.append(texts.map((value) => ({ payload: text(value), target: to(queue), group: value.split('.')[0] })));
}

async function lease({ space }: Host, queue: string, max = 10, holdMs = 1000) {
  for (;;) {
    const { items, nextInMs } = await space.lease(queue, { max, holdMs });
    if (items.length > 0 || nextInMs !== 0) return items;
  }
}

const texts = (items: { payload: { text: string } }[]) => items.map(({ payload }) => payload.text);
const times = <T>(count: number, make: (at: number) => T) => Array.from({ length: count }, (_, at) => make(at));

describe.each(['memory', ...REDIS_KINDS] as const)('the store contract, on %s', (kind) => {
  const running = storeOn(kind);

  test('a commit is refused whole when a document is not as expected', async () => {
    const host = await newSpace(running.store);
    expect(await host.write('a', { list: [], big: '123456789012345678901' })).toBe(true);
    const stale = {
      expect: [['a', 0]] as [string, number][],
      writes: [{ key: 'b', value: 1 }],
      open: [{ id: 'q', retentionMs: 1000 }],
      close: [],
    };

    expect(await host.space.commit(stale)).toBe(false);
    expect([...host.documents.values()]).toEqual([
      { key: 'a', value: { list: [], big: '123456789012345678901' }, revision: 1 },
    ]);
    expect(await send(host, 'q', 'x')).toEqual([undefined]);
  });

  test('a leased item is hidden until its lease ends, and then comes before fresh ones', async () => {
    const host = await newSpace(running.store);
    await host.open('q');
    await send(host, 'q', 'one', 'two');
    expect(texts(await lease(host, 'q', 1))).toEqual(['one']);
    expect(await host.space.count('q')).toEqual({ ready: 1, held: 1, delayed: 0 });

    host.clock.space += 1000;
    expect((await lease(host, 'q')).map(({ payload, leases }) => [payload.text, leases])).toEqual([
      ['one', 2],
      ['two', 1],
    ]);
  });

  test('a lease says how long to wait for a delayed item', async () => {
    const host = await newSpace(running.store);
    await host.open('q');
    await host.space.append([{ payload: text('later'), target: to('q', { delayMs: 5000 }) }]);
    expect(await host.space.lease('q', { max: 1, holdMs: 1 })).toEqual({ items: [], nextInMs: 5000 });
  });

  test("moving the space's clock ends a worker's wait but not its lease", async () => {
    const host = await newSpace(running.store);
    await host.open({ id: 'q', realTimeLeases: true });
    await send(host, 'q', 'held', 'postponed');
    const [, postponed] = await lease(host, 'q');
    await host.space.postpone('q', [{ id: postponed!.id, token: 1, ms: 60_000 }]);

    host.clock.space += 60_000;
    expect(texts(await lease(host, 'q'))).toEqual(['postponed']);
  });

  test('a group waits while its first item is held', async () => {
    const host = await newSpace(running.store);
    await host.open({ id: 'q', ordered: true });
    await send(host, 'q', 'a.1', 'b.1', 'a.2', 'b.2');
    const [first] = await lease(host, 'q', 1);
    expect(texts(await lease(host, 'q'))).toEqual(['b.1', 'b.2']);
    expect(await lease(host, 'q')).toEqual([]);

    expect(await host.space.acknowledge('q', [{ id: first!.id, token: 1 }])).toEqual(['done']);
    expect(texts(await lease(host, 'q'))).toEqual(['a.2']);
  });

  test('a repeated publication is answered as the first was, until the window has passed', async () => {
    const host = await newSpace(running.store);
    const publish = async (id: string) =>
      (await host.space.accept([{ payload: text('x', id), targets: [], dedupKey: 'same' }]))[0];
    expect(await publish('first')).toEqual({ payloadId: 'first', position: 1 });
    host.clock.space += 299_999;
    expect(await publish('second')).toEqual({ payloadId: 'first', position: 1 });
    host.clock.space += 1;
    expect(await publish('third')).toEqual({ payloadId: 'third', position: 2 });
  });

  test('a large fan-out is finished by the sweep, in order and with one copy in each queue', async () => {
    const host = await newSpace(running.store);
    const names = times(4500, (at) => `q${at}`);
    await host.open(...names);
    const targets = names.map((name) => to(name));
    await host.space.accept([
      { payload: text('wide'), targets },
      { payload: text('narrow'), targets: [to('q4499')] },
    ]);
    expect((await host.space.backlog()).outbox).toBe(2);

    await host.sweepAll();
    const received = await Promise.all(names.map(async (name) => texts(await lease(host, name))));
    expect(received).toEqual([...times(4499, () => ['wide']), ['wide', 'narrow']]);
    expect((await host.space.readLog(OUTBOX, { limit: 1 })).entries[0]!.data).toEqual(targets);
  });

  test('a batch with more copies than one step places keeps its order in each queue', async () => {
    const host = await newSpace(running.store);
    const names = times(150, (at) => `q${at}`);
    await host.open(...names);
    const targets = names.map((name) => to(name));
    const sent = times(10, String);
    await host.space.accept(sent.map((value) => ({ payload: text(value), targets })));

    await host.sweepAll();
    expect(await Promise.all(names.map(async (name) => texts(await lease(host, name))))).toEqual(names.map(() => sent));
  });

  test.each([
    ['expiry', (host: Host) => void (host.clock.space += 3_600_000)],
    ['a purge', (host: Host) => host.space.purge('q')],
    ['closing the queue', (host: Host) => host.space.commit({ expect: [], writes: [], open: [], close: ['q'] })],
  ])('%s frees more items than one step can, with exact counts at once', async (_, remove) => {
    const host = await newSpace(running.store);
    await host.open('q');
    await Promise.all(times(35, () => send(host, 'q', ...times(100, String))));
    const held = (await Promise.all(times(150, () => lease(host, 'q')))).flat();
    expect(await host.space.count('q')).toEqual({ ready: 2000, held: 1500, delayed: 0 });

    await remove(host);
    expect(await host.space.count('q')).toEqual({ ready: 0, held: 0, delayed: 0 });
    await host.sweepAll();
    expect((await host.space.backlog()).bytes).toBe(0);
    expect(await host.space.payloads([held[0]!.payload.id])).toEqual([undefined]);
  });

  test('a ready item is found behind thousands that are delayed', async () => {
    const host = await newSpace(running.store);
    await host.open('q');
    await send(host, 'q', 'first');
    await Promise.all(
      times(30, () =>
        host.space.append(times(100, () => ({ payload: text('later'), target: to('q', { delayMs: 9000 }) }))),
      ),
    );
    await send(host, 'q', 'last');
    expect([...texts(await lease(host, 'q', 1)), ...texts(await lease(host, 'q', 1))]).toEqual(['first', 'last']);
    host.clock.space += 9000;
    expect(await host.space.count('q')).toEqual({ ready: 3002, held: 0, delayed: 0 });
  });

  test('past its quota a space refuses messages until some are gone', async () => {
    const host = await newSpace(running.store);
    await host.open('q');
    await send(host, 'q', ...times(9, () => 'x'.repeat(2 ** 20)));
    await expect(send(host, 'q', 'more')).rejects.toThrow(StoreFull);
    await host.space.purge('q');
    expect(await send(host, 'q', 'more')).toHaveLength(1);
  });

  test('a log keeps what its cap allows, and says what it dropped', async () => {
    const host = await newSpace(running.store);
    await host.space.appendLog(
      'log',
      times(5, (at) => ({ data: { at }, size: 1 })),
      { count: 3, bytes: 100 },
    );
    const page = await host.space.readLog('log', { before: Infinity, limit: 2 });
    expect(page).toMatchObject({
      entries: [{ position: 5, data: { at: 4 } }, { position: 4 }],
      droppedThrough: 2,
      last: 5,
    });
  });

  test('a space that is dropped and made again is empty', async () => {
    const host = await newSpace(running.store);
    await host.write('a', 1);
    await running.store.dropSpace(host.record);
    expect(await running.store.findSpace(host.record.name)).toBeUndefined();

    const again = new Host(running.store, await running.store.createSpace(host.record), host.clock);
    await again.space.refresh();
    expect(again.documents.size).toBe(0);
  });

  test('an unhurried log entry is written though no call follows, and a read that follows finds it', async () => {
    const { space } = await newSpace(running.store);
    const append = (data: string) =>
      space.appendLog('log', [{ data, size: 1 }], { count: 9, bytes: 9 }, { unhurried: true });
    await append('alone');

    const [, { entries }] = await Promise.all([append('followed'), space.readLog('log', { limit: 9 })]);
    expect(entries.map(({ data }) => data)).toEqual(['alone', 'followed']);
  });

  if (kind === 'memory') return;

  test('items that are leased in the script that stores them leave no hint, and the others do', async () => {
    const host = await newSpace(running.store);
    await host.open('all taken', 'one left', 'one later');
    const calls = ['all taken', 'one left', 'one later'].flatMap((queue) => [
      send(host, queue, 'a', 'b'),
      lease(host, queue, queue === 'one left' ? 1 : 2),
    ]);
    calls.push(send(host, 'one later', 'c'));
    host.hinted.clear();

    await Promise.all(calls);
    expect([...host.hinted].sort()).toEqual(['one later', 'one left']);
  });

  describe('with two replicas', () => {
    async function replicas() {
      const first = await newSpace(running.store);
      const second = new Host(running.other, first.record, first.clock);
      await first.open('q');
      await second.space.refresh();
      return [first, second] as const;
    }

    test("a call planned before the other's change is refused, and brings the change", async () => {
      const [first, second] = await replicas();
      const { guard } = second.space;
      await first.write('route', 'new');

      await expect(second.space.accept([{ payload: text('x'), targets: [to('q')] }], guard)).rejects.toThrow(
        StaleDocuments,
      );
      expect(second.documents.get('route')?.value).toBe('new');
      expect((await first.space.count('q')).ready).toBe(0);
    });

    test('one that has missed more commits than are kept loads everything again', async () => {
      const [first, second] = await replicas();
      await first.write('deleted', 1);
      await second.space.refresh();
      await first.write('deleted', undefined);
      await Promise.all(times(5300, (at) => first.write(`key ${at}`, String(at).padEnd(1000))));
      await second.space.refresh();
      expect(second.documents).toEqual(first.documents);
    });

    test('one that is watching a queue is told when the other adds to it', async () => {
      const [first, second] = await replicas();
      await second.space.lease('q', { max: 1, holdMs: 1, watch: true });
      await send(first, 'q', 'x');
      await expect.poll(() => second.hinted.has('q')).toBe(true);
      expect(texts(await lease(second, 'q'))).toEqual(['x']);
    });

    test('a drop leaves no key, and the other learns of it', async () => {
      const [first, second] = await replicas();
      await send(first, 'q', 'x');
      await running.store.dropSpace(first.record);
      await expect(send(second, 'q', 'y')).rejects.toThrow(SpaceGone);
      expect(second.isGone).toBe(true);
      expect((await running.keys()).filter((key) => key.includes(first.record.name))).toEqual([]);
    });
  });
});
