import { paginateListSubscriptionsByTopic } from '@aws-sdk/client-sns';
import { describe, expect, test } from 'vitest';
import { deployOn, STORES } from '../support/servers';

const queueArn = (name: string) => ({ arn: `arn:aws:sqs:us-east-1:000000000000:${name}` });
const times = <T>(count: number, make: (at: number) => Promise<T>) =>
  Promise.all(Array.from({ length: count }, (_, at) => make(at)));

describe.each(STORES)('topics and subscriptions, on %s', (store) => {
  const fanlet = deployOn(store);

  test('the same subscription asked for at once through both replicas is made once', async () => {
    const aws = fanlet.aws();
    const replicas = [aws, aws.via({ url: fanlet.otherUrl })];
    const [topic] = await times(6, (at) => replicas[at % 2]!.topic('orders'));
    const arns = await times(8, (at) => replicas[at % 2]!.subscribe(topic!, queueArn('billing')));
    expect(new Set(arns).size).toBe(1);
    expect((await aws.sns.getTopicAttributes({ TopicArn: topic })).Attributes!.SubscriptionsConfirmed).toBe('1');
  });

  test("creating, subscribing and deleting act on what the other replica has just done, though one's own copy is behind", async () => {
    const one = fanlet.aws();
    const other = one.via({ url: fanlet.otherUrl });
    const topics = async () => (await other.sns.listTopics({})).Topics;

    const TopicArn = await one.topic('orders');
    await other.sns.deleteTopic({ TopicArn });
    await expect(one.subscribe(TopicArn, queueArn('billing'))).rejects.toThrow('Topic does not exist');
    await other.topic('orders');
    await one.sns.deleteTopic({ TopicArn });
    expect(await topics()).toEqual([]);

    await one.topic('orders');
    await other.sns.deleteTopic({ TopicArn });
    await one.topic('orders');
    expect(await topics()).toEqual([{ TopicArn }]);

    const SubscriptionArn = await one.subscribe(TopicArn, queueArn('billing'));
    await other.sns.unsubscribe({ SubscriptionArn });
    expect(await one.subscribe(TopicArn, queueArn('billing'))).not.toBe(SubscriptionArn);

    const { QueueUrl } = await one.sqs.createQueue({ QueueName: 'billing' });
    await other.sqs.deleteQueue({ QueueUrl });
    await one.sqs.createQueue({ QueueName: 'billing' });
    expect((await other.sqs.listQueues({})).QueueUrls).toHaveLength(1);
  });

  test('changes made at once to one topic are all kept', async () => {
    const aws = fanlet.aws();
    const replicas = [aws, aws.via({ url: fanlet.otherUrl })];
    const ResourceArn = await aws.topic();
    await times(20, (at) => replicas[at % 2]!.sns.tagResource({ ResourceArn, Tags: [{ Key: `k${at}`, Value: 'v' }] }));
    expect((await aws.sns.listTagsForResource({ ResourceArn })).Tags).toHaveLength(20);
  });

  test('hundreds of subscriptions are paged, and go with their topic', async () => {
    const aws = fanlet.aws();
    const TopicArn = await aws.topic('wide');
    const made = await times(450, (at) => aws.subscribe(TopicArn, queueArn(`q${at}`)));
    const listed = [];
    for await (const page of paginateListSubscriptionsByTopic({ client: aws.sns }, { TopicArn }))
      listed.push(page.Subscriptions!);
    expect(listed.map((page) => page.length)).toEqual([100, 100, 100, 100, 50]);
    expect(listed.flat().map(({ SubscriptionArn }) => SubscriptionArn)).toEqual(made.sort());

    await aws.sns.deleteTopic({ TopicArn });
    await aws.topic('wide');
    expect((await aws.sns.listSubscriptions({})).Subscriptions).toEqual([]);
  });

  test("an endpoint's password is never listed", async () => {
    const aws = fanlet.aws();
    const TopicArn = await aws.topic();
    const subscribe = (Endpoint: string) => aws.sns.subscribe({ TopicArn, Protocol: 'http', Endpoint });
    await subscribe('http://me:se@cr:et@127.0.0.1:1/a@b');
    await expect(subscribe('http:///me:secret@127.0.0.1:1/')).rejects.toThrow('Invalid parameter: Endpoint');
    expect((await aws.sns.listSubscriptions({})).Subscriptions).toMatchObject([
      { Endpoint: 'http://me:****@127.0.0.1:1/a@b' },
    ]);
  });

  test('a tag may have any name', async () => {
    const aws = fanlet.aws();
    const Tags = ['__proto__', 'constructor', 'toString'].map((Key) => ({ Key, Value: 'x' }));
    const { TopicArn: ResourceArn } = await aws.sns.createTopic({ Name: 'tagged', Tags });
    expect((await aws.via({ url: fanlet.otherUrl }).sns.listTagsForResource({ ResourceArn })).Tags).toEqual(Tags);
  });

  test.each([
    ['SignatureVersion', '3'],
    ['MaximumMessageSize', '1023'],
    ['SQSSuccessFeedbackSampleRate', '101'],
    ['ContentBasedDeduplication', 'true'],
    ['Policy', '{'],
    ['Owner', 'me'],
  ])('a topic refuses %s = %s, and stays as it was', async (AttributeName, AttributeValue) => {
    const aws = fanlet.aws();
    const TopicArn = await aws.topic();
    const { Attributes } = await aws.sns.getTopicAttributes({ TopicArn });
    await expect(aws.sns.setTopicAttributes({ TopicArn, AttributeName, AttributeValue })).rejects.toMatchObject({
      name: 'InvalidParameterException',
    });
    expect((await aws.sns.getTopicAttributes({ TopicArn })).Attributes).toEqual(Attributes);
  });
});

describe.each([true, false])('with strict %s', (strict) => {
  const fanlet = deployOn('memory', { strict });
  const outcome = (call: Promise<unknown>) =>
    call.then(
      () => 'accepted',
      (error) => error.name,
    );

  test("AWS's count quotas hold only then", async () => {
    const aws = fanlet.aws();
    const [standard, fifo] = [await aws.topic(), await aws.topic('ordered.fifo')];
    const filtered = (at: number) => aws.subscribe(standard, queueArn(`q${at}`), { FilterPolicy: '{"a":["b"]}' });
    await times(200, filtered);
    await times(100, (at) => aws.subscribe(fifo, queueArn(`q${at}`)));
    expect([await outcome(filtered(200)), await outcome(aws.subscribe(fifo, queueArn('q100')))]).toEqual(
      strict ? ['FilterPolicyLimitExceededException', 'SubscriptionLimitExceededException'] : ['accepted', 'accepted'],
    );
  });

  test("SQS's 60-second rules hold only then, by the space's clock", async () => {
    const aws = fanlet.aws();
    const [deleted, purged] = [await aws.queue('deleted'), await aws.queue()];
    await aws.sqs.deleteQueue({ QueueUrl: deleted.url });
    await aws.sqs.purgeQueue({ QueueUrl: purged.url });
    const again = async () => [
      await outcome(aws.queue('deleted')),
      await outcome(aws.sqs.purgeQueue({ QueueUrl: purged.url })),
    ];
    expect(await again()).toEqual(strict ? ['QueueDeletedRecently', 'PurgeQueueInProgress'] : ['accepted', 'accepted']);
    await fanlet.advanceClock(aws, 60);
    expect(await again()).toEqual(['accepted', 'accepted']);
  });
});
