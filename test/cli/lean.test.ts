import { readdirSync, readFileSync } from 'node:fs';
import { getPriority } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../provisioning/folders';
import { Aws } from '../support/aws';
import { FANLET, launch } from './command';

/** Saves the text of every module that the process loaded. */
const LIST_LOADED = `process.on('exit', () => {
  const fs = require('node:fs');
  fs.writeFileSync(process.env.LOADED, Object.keys(require.cache).map((path) => fs.readFileSync(path)).join(''));
});`;

test('serve and probe load neither the other commands nor the console', async () => {
  const folder = folderWith({ 'list.cjs': LIST_LOADED });
  const start = (...args: string[]) =>
    launch(process.execPath, ['--require', join(folder, 'list.cjs'), FANLET, ...args], {
      env: { LOADED: join(folder, args[0]!) },
    });
  const loading = (text: string) =>
    ['serve', 'probe', 'reset'].filter((name) => readFileSync(join(folder, name), 'utf8').includes(text));

  const serving = start('serve', '--port', '0');
  await expect.poll(() => serving.output.stdout).toContain('Console:');
  const [url, port] = /http:\S+:(\d+)/.exec(serving.output.stdout)!;
  expect(await start('probe', '--port', port!).ended).toMatchObject({ code: 0 });
  expect(await start('reset', '--url', url).ended).toMatchObject({ code: 0 });
  serving.child.kill();
  await serving.ended;

  expect(loading('Emptied the space')).toEqual(['reset']);
  expect(loading('frame-ancestors')).toEqual(['serve']);
  expect(loading('Skip to content')).toEqual([]);
});

test.runIf(process.platform === 'linux')('serve ranks the threads that sign below its event loop', async () => {
  const { child, output } = launch(process.execPath, [FANLET, 'serve', '--port', '0']);
  await expect.poll(() => output.stdout).toContain('Console:');
  const tasks = `/proc/${child.pid}/task`;
  const pool = readdirSync(tasks).filter((id) => readFileSync(`${tasks}/${id}/comm`, 'utf8').startsWith('libuv'));
  expect(pool).toHaveLength(4);
  expect(getPriority(child.pid)).toBe(getPriority());
  for (const id of pool) expect(getPriority(Number(id))).toBeGreaterThan(getPriority());
});

const TELL_YOUNG_MB = `process.on('exit', () => {
  const young = require('node:v8').getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space');
  console.error((young.space_used_size + young.space_available_size) / 2 ** 20);
});`;

test('serve passes large messages on whole, and they do not make its young generation grow past 16 MiB', async () => {
  const hook = join(folderWith({ 'young.cjs': TELL_YOUNG_MB }), 'young.cjs');
  const { child, output, ended } = launch(process.execPath, ['--require', hook, FANLET, 'serve', '--port', '0']);
  await expect.poll(() => output.stdout).toContain('Console:');
  const aws = new Aws(/http:\S+:\d+/.exec(output.stdout)![0]);
  const [TopicArn, queue] = [await aws.topic(), await aws.queue()];
  await aws.subscribe(TopicArn, queue, { RawMessageDelivery: 'true' });
  const messages = Array.from({ length: 300 }, (_, at) => `"${at}é"`.padEnd(200_000, 'x'));
  for (const Message of messages) await aws.sns.publish({ TopicArn, Message });

  const received = await aws.take(queue, messages.length);
  expect(received.filter(({ Body }, at) => Body === messages[at])).toHaveLength(messages.length);
  child.kill();
  await ended;
  expect(Number(output.stderr.trim().split('\n').at(-1))).toBeLessThanOrEqual(16);
});
