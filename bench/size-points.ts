import { ProvisioningClient } from '@fanlet/client';
import { expectEqual, type Queue } from './support/client';
import type { Install } from './support/install';
import { roundTrip, wire, type Wiring } from './support/load';
import { forEach, range } from './support/loops';
import type { Random } from './support/random';

export interface Subject {
  grow(from: number, to: number): Promise<void>;
  /** Each leaves the size as it was. One that gives a number did that many units of work. */
  operations: Record<string, () => Promise<unknown>>;
  /** Checks what is there, and removes it. */
  clear(size: number): Promise<void>;
}

export interface Point {
  name: string;
  small: number;
  large: number;
  start(install: Install, random: Random): Promise<Subject>;
}

async function topics({ client, api }: Install, random: Random): Promise<Subject> {
  const arns: string[] = [];
  return {
    grow: (from, to) => forEach(from, to, async () => arns.push(await client.createTopic(random.letters(16)))),
    operations: {
      'CreateTopic, DeleteTopic': async () =>
        client.sns('DeleteTopic', { TopicArn: await client.createTopic(random.letters(16)) }),
      Publish: () => client.publish(random.pick(arns), 'message'),
      ListTopics: () => client.sns('ListTopics'),
    },
    async clear(size) {
      expectEqual('Topics', (await api.overview({ limit: 1 })).totals.topics, size);
      await api.reset();
    },
  };
}

async function subscriptions({ client, api }: Install, random: Random): Promise<Subject> {
  const topic = await client.createTopic('wide');
  const spare = await client.createQueue('spare');
  const members: { queue: Queue; missed: number }[] = [];
  let published = 0;
  return {
    grow: (from, to) =>
      forEach(from, to, async (at) => {
        const queue = await client.createQueue(`member-${at}`);
        await client.subscribe(topic, queue.arn);
        members.push({ queue, missed: published });
      }),
    operations: {
      'Subscribe, Unsubscribe': async () =>
        client.sns('Unsubscribe', { SubscriptionArn: await client.subscribe(topic, spare.arn) }),
      ListSubscriptionsByTopic: () => client.sns('ListSubscriptionsByTopic', { TopicArn: topic }),
      'One delivery': async () => {
        await client.publish(topic, `message ${published++}`);
        await api.settle({ timeoutSeconds: 120 });
        return members.length;
      },
    },
    async clear() {
      await forEach(0, 1000, async () => {
        const { queue, missed } = random.pick(members);
        expectEqual('Copies in a queue', await client.depth(queue), published - missed);
      });
      await client.sns('DeleteTopic', { TopicArn: topic });
      await api.reset();
    },
  };
}

async function backlog({ client }: Install, random: Random): Promise<Subject> {
  const queue = await client.createQueue('deep');
  const entries = range(10).map(() => ({ MessageBody: random.letters(100) }));
  return {
    grow: (from, to) => forEach(from / 10, to / 10, () => client.batch('SendMessageBatch', queue, entries)),
    operations: {
      'Send, receive, delete ten': async () => {
        await client.batch('SendMessageBatch', queue, entries);
        expectEqual('Received', (await client.take(queue, 10, 0)).length, 10);
      },
      GetQueueAttributes: () => client.depth(queue).then(() => 1),
    },
    async clear(size) {
      expectEqual('Messages', await client.depth(queue), size);
      await client.sqs('PurgeQueue', { QueueUrl: queue.url });
      expectEqual('Messages after a purge', await client.depth(queue), 0);
    },
  };
}

/** Each group has one message in flight and one behind it. */
async function blockedGroups({ client }: Install): Promise<Subject> {
  const queue = await client.createQueue('ordered.fifo', { FifoQueue: 'true', ContentBasedDeduplication: 'true' });
  let sent = 0;
  const send = async (MessageGroupId: string): Promise<string> => {
    const MessageBody = `message ${sent++}`;
    await client.sqs('SendMessage', { QueueUrl: queue.url, MessageGroupId, MessageBody });
    return MessageBody;
  };
  return {
    async grow(from, to) {
      await forEach(from, to, (at) => send(`blocked-${at}`));
      await forEach(from / 10, to / 10, () => client.receive(queue, 10, 0));
      await forEach(from, to, (at) => send(`blocked-${at}`));
    },
    operations: {
      'Send, receive, delete': async () => {
        const body = await send('free');
        expectEqual('Received', (await client.take(queue, 10, 0)).join(), body);
      },
    },
    async clear(size) {
      expectEqual('Messages', await client.depth(queue), 2 * size);
      await client.sqs('DeleteQueue', { QueueUrl: queue.url });
    },
  };
}

async function spaces({ client, url }: Install, random: Random): Promise<Subject> {
  const wirings: Wiring[] = [];
  return {
    grow: (from, to) =>
      forEach(from, to, async (at) => {
        wirings[at] = await wire(client.inSpace(`s${at}`), { queues: 1, raw: true });
        // The warm-up is too short to reach every space, and a first message costs more at any size.
        await roundTrip(client.inSpace(`s${at}`), wirings[at]);
      }),
    operations: {
      'Publish, receive, delete': () => {
        const at = random.below(wirings.length);
        return roundTrip(client.inSpace(`s${at}`), wirings[at]!);
      },
    },
    clear: (size) => forEach(0, size, (at) => new ProvisioningClient({ url }).dropSpace(`s${at}`)),
  };
}

async function longPolls({ client }: Install, random: Random, queueOf: (poll: number) => string): Promise<Subject> {
  const queues: Queue[] = [];
  let sent = 0;
  let received = 0;
  let arrival = { resolve(_body: string): void {}, reject(_error: unknown): void {} };
  const poll = async (queue: Queue): Promise<void> => {
    for (;;)
      for (const body of await client.take(queue, 1, 20)) {
        received++;
        arrival.resolve(body);
      }
  };
  return {
    grow: (from, to) =>
      forEach(from, to, async (at) => {
        queues[at] = await client.createQueue(queueOf(at));
        poll(queues[at]).catch((error) => arrival.reject(error));
      }),
    operations: {
      'Send, wake, delete': async () => {
        const MessageBody = `message ${sent++}`;
        let timer: NodeJS.Timeout | undefined;
        const arrived = new Promise<string>((resolve, reject) => {
          arrival = { resolve, reject };
          timer = setTimeout(reject, 10_000, new Error('No long poll was woken'));
        });
        const sending = client.sqs('SendMessage', { QueueUrl: random.pick(queues).url, MessageBody });
        const [body] = await Promise.all([arrived, sending]).finally(() => clearTimeout(timer));
        expectEqual('Received', body, MessageBody);
      },
    },
    async clear() {
      expectEqual('Received', received, sent);
      for (const url of new Set(queues.map((queue) => queue.url))) await client.sqs('DeleteQueue', { QueueUrl: url });
    },
  };
}

export const POINTS: Point[] = [
  { name: 'Topics', small: 100, large: 100_000, start: topics },
  { name: 'Subscriptions on a topic', small: 1000, large: 100_000, start: subscriptions },
  { name: 'Backlog', small: 1000, large: 1_000_000, start: backlog },
  { name: 'Blocked FIFO groups', small: 10, large: 10_000, start: blockedGroups },
  { name: 'Spaces', small: 10, large: 1000, start: spaces },
  { name: 'Long polls on a queue', small: 10, large: 1000, start: (...given) => longPolls(...given, () => 'shared') },
  { name: 'Long polls, a queue each', small: 10, large: 1000, start: (...given) => longPolls(...given, String) },
];
