import { Inject, Injectable } from '@nestjs/common';
import { SqsAction } from '../../aws/action';
import { formatArn } from '../../aws/arn';
import type { Caller } from '../../aws/caller';
import { pageOf, type Page } from '../../aws/paging';
import { integer, list, map, required, string, struct, type InputOf } from '../../aws/shapes';
import type { Tags } from '../../aws/tags';
import { CONFIG, type Config } from '../../config/config';
import { unlessEmpty } from '../../messages/attribute-shape';
import { queues, queueUrl, type Queue } from '../../model/queue';
import { invalidParameter, invalidUnquoted, missingParameter, noSuchQueue, purgeInProgress } from '../errors';
import { limits } from '../limits';
import { describeQueue } from './describe-queue';
import { changeQueueTags, createQueue, deleteQueue, setQueueAttributes } from './queue-changes';
import { changeQueue, queueAt } from './queue-urls';
import { noteDeletion, refuseIfDeletedRecently } from './recent-deletions';

const QueueUrl = required(string);
const paging = { NextToken: string, MaxResults: integer };

const OnQueue = struct({ QueueUrl });
const CreateQueue = struct({ QueueName: required(string), Attributes: map(string), tags: map(string) });
const GetQueueUrl = struct({ QueueName: required(string), QueueOwnerAWSAccountId: string });
const ListQueues = struct({ QueueNamePrefix: string, ...paging });
const ListSourceQueues = struct({ QueueUrl, ...paging });
const GetQueueAttributes = struct({ QueueUrl, AttributeNames: list(string) });
const SetQueueAttributes = struct({ QueueUrl, Attributes: map(string) });
const TagQueue = struct({ QueueUrl, Tags: required(map(string)) });
const UntagQueue = struct({ QueueUrl, TagKeys: required(list(string)) });

/** Without MaxResults, AWS gives the first thousand and no token. */
function pageOfUrls(
  { NextToken, MaxResults }: { NextToken?: string; MaxResults?: number },
  caller: Caller,
  namePrefix: string,
  keep?: (queue: Queue) => boolean,
): Page<string> {
  const size = MaxResults ?? limits.queuesPerPage;
  if (size < 1 || size > limits.queuesPerPage) {
    throw invalidUnquoted('MaxResults', `MaxResults must be an integer between 1 and ${limits.queuesPerPage}.`);
  }
  const range = (after?: string): Iterable<[string, Queue]> =>
    caller.space.documents.range(queues, formatArn('sqs', caller, namePrefix), after);
  const page = pageOf(range, {
    size,
    token: NextToken,
    keep,
    invalidToken: () => invalidParameter('Invalid NextToken value.'),
  });
  return {
    items: page.items.map((queue) => queueUrl(caller.origin, queue)),
    nextToken: MaxResults ? page.nextToken : undefined,
  };
}

@Injectable()
export class QueueActions {
  constructor(@Inject(CONFIG) private readonly config: Config) {}

  @SqsAction('CreateQueue', CreateQueue, { optimistic: true })
  async create(
    { QueueName, Attributes = {}, tags = {} }: InputOf<typeof CreateQueue>,
    caller: Caller,
  ): Promise<{ QueueUrl: string }> {
    const queue = await caller.space.transact((transaction) => {
      const arn = formatArn('sqs', caller, QueueName);
      if (this.config.strict && !transaction.get(queues, arn)) refuseIfDeletedRecently(transaction, arn);
      return createQueue(transaction, caller, QueueName, Attributes, tags);
    }, caller.guard);
    return { QueueUrl: queueUrl(caller.origin, queue) };
  }

  @SqsAction('DeleteQueue', OnQueue, { optimistic: true })
  delete(input: InputOf<typeof OnQueue>, caller: Caller): Promise<void> {
    return changeQueue(input.QueueUrl, caller, (transaction, queue) => {
      deleteQueue(transaction, queue);
      if (this.config.strict) noteDeletion(transaction, queue.arn);
    });
  }

  @SqsAction('PurgeQueue', OnQueue)
  purge(input: InputOf<typeof OnQueue>, caller: Caller): Promise<void> {
    return changeQueue(input.QueueUrl, caller, (transaction, queue) => {
      transaction.afterwards.push(({ store }) => store.purge(queue.id));
      if (!this.config.strict) return;
      if (transaction.now < (queue.purgedAt ?? 0) + limits.settlingMs) throw purgeInProgress(queue.name);
      transaction.put(queues, queue.arn, { ...queue, purgedAt: transaction.now });
    });
  }

  @SqsAction('GetQueueUrl', GetQueueUrl)
  getUrl(input: InputOf<typeof GetQueueUrl>, caller: Caller): { QueueUrl: string } {
    if (!input.QueueName) throw invalidUnquoted('QueueName', 'Must specify a queue name.');
    const owner = { region: caller.region, account: input.QueueOwnerAWSAccountId || caller.account };
    const queue = caller.space.documents.get(queues, formatArn('sqs', owner, input.QueueName));
    if (!queue) throw noSuchQueue();
    return { QueueUrl: queueUrl(caller.origin, queue) };
  }

  @SqsAction('ListQueues', ListQueues)
  list(input: InputOf<typeof ListQueues>, caller: Caller): { QueueUrls?: string[]; NextToken?: string } {
    const { items, nextToken } = pageOfUrls(input, caller, input.QueueNamePrefix ?? '');
    return { QueueUrls: unlessEmpty(items), NextToken: nextToken };
  }

  @SqsAction('ListDeadLetterSourceQueues', ListSourceQueues)
  listSources(input: InputOf<typeof ListSourceQueues>, caller: Caller): { queueUrls: string[]; NextToken?: string } {
    const { arn } = queueAt(input.QueueUrl, caller);
    const { items, nextToken } = pageOfUrls(input, caller, '', (queue) => queue.redrive?.queueArn === arn);
    return { queueUrls: items, NextToken: nextToken };
  }

  @SqsAction('GetQueueAttributes', GetQueueAttributes)
  async getAttributes(
    input: InputOf<typeof GetQueueAttributes>,
    caller: Caller,
  ): Promise<{ Attributes?: Record<string, string> }> {
    const queue = queueAt(input.QueueUrl, caller);
    return { Attributes: unlessEmpty(await describeQueue(caller.space, queue, input.AttributeNames ?? [])) };
  }

  @SqsAction('SetQueueAttributes', SetQueueAttributes)
  setAttributes(input: InputOf<typeof SetQueueAttributes>, caller: Caller): Promise<void> {
    const changes = unlessEmpty(input.Attributes);
    if (!changes) throw missingParameter('Attribute.Name');
    return changeQueue(input.QueueUrl, caller, (transaction, queue) => setQueueAttributes(transaction, queue, changes));
  }

  @SqsAction('ListQueueTags', OnQueue)
  listTags(input: InputOf<typeof OnQueue>, caller: Caller): { Tags?: Tags } {
    return { Tags: unlessEmpty(queueAt(input.QueueUrl, caller).tags) };
  }

  @SqsAction('TagQueue', TagQueue)
  tag(input: InputOf<typeof TagQueue>, caller: Caller): Promise<void> {
    if (!unlessEmpty(input.Tags)) throw missingParameter('Tags');
    return changeQueue(input.QueueUrl, caller, (transaction, queue) =>
      changeQueueTags(transaction, queue, input.Tags, []),
    );
  }

  @SqsAction('UntagQueue', UntagQueue)
  untag(input: InputOf<typeof UntagQueue>, caller: Caller): Promise<void> {
    if (input.TagKeys.length === 0) throw missingParameter('TagKeys');
    return changeQueue(input.QueueUrl, caller, (transaction, queue) =>
      changeQueueTags(transaction, queue, {}, input.TagKeys),
    );
  }
}
