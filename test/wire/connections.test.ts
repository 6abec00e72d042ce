import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { deployOn } from '../support/servers';

const fanlet = deployOn('memory');

const head = 'POST / HTTP/1.1\r\nHost: localhost\r\n';
const post = (body: string) => `${head}Content-Length: ${body.length}\r\n\r\n${body}`;
const textsOf = (answers: string, name: string) =>
  Array.from(answers.matchAll(new RegExp(`<${name}>([^<]*)`, 'g')), ([, content]) => content!);

/** As `nc` does, it closes its own side once it has written. */
const exchange = (requests: string) => text(connect(Number(new URL(fanlet.url).port), '127.0.0.1').end(requests));

test('a client that closes its side right after its request still gets the answer', async () => {
  await exchange(post('Action=ListTopics'));
  expect(await exchange(post('Action=CreateTopic&Name=half'))).toContain(':half</TopicArn>');
});

test('requests sent back to back run and are answered in order, each under an id of its own', async () => {
  const names = Array.from({ length: 50 }, (_, at) => `piped-${at}`);
  const socket = connect(Number(new URL(fanlet.url).port), '127.0.0.1');
  socket.write(names.map((name) => post(`Action=CreateTopic&Name=${name}`)).join(''));
  socket.write(post('Action=ListTopics').replace('Host:', 'Connection: close\r\nHost:'));
  const answers = await text(socket);

  const arns = textsOf(answers, 'TopicArn').map((arn) => arn.split(':').at(-1));
  expect(arns.slice(0, 50)).toEqual(names);
  expect(arns.slice(50)).toEqual(expect.arrayContaining(names));
  const ids = textsOf(answers, 'RequestId');
  expect(new Set(ids).size).toBe(51);
  for (const id of ids) expect(id).toMatch(/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/);
});

test('a body in many chunks is read whole', async () => {
  const chunks = [...'Action=CreateTopic&Name=pieces'.matchAll(/.{1,3}/g)].map(
    ([part]) => `${part.length}\r\n${part}\r\n`,
  );
  const answer = await exchange(`${head}Transfer-Encoding: chunked\r\n\r\n${chunks.join('')}0\r\n\r\n`);
  expect(answer).toContain(':pieces</TopicArn>');
});
