import { Injectable } from '@nestjs/common';
import { SnsAction } from '../../aws/action';
import { formatArn } from '../../aws/arn';
import type { Caller } from '../../aws/caller';
import { AwsError, refusing } from '../../aws/errors';
import { pageOf } from '../../aws/paging';
import { list, map, required, string, struct, type InputOf } from '../../aws/shapes';
import type { Tags } from '../../aws/tags';
import { effectiveTopicDeliveryPolicy } from '../../delivery/delivery-policy';
import { topicPolicy, topics, type Topic } from '../../model/topic';
import { invalidNextToken, invalidParameter } from '../errors';
import { limits } from '../limits';
import { countSubscriptions } from '../subscriptions/subscription-records';
import { findTopic, requireTopic, type Reader } from './find-topic';
import { checkEmptyValue, isTopicAttribute } from './topic-attributes';
import { TopicChanges } from './topic-changes';
import { checkNoSystemTags, tagsOf } from './topic-tags';

const TopicArn = required(string);
const ResourceArn = required(string);
const TagList = list(struct({ Key: required(string), Value: required(string) }));

const CreateTopic = struct({
  Name: required(string),
  Attributes: map(string),
  Tags: TagList,
  DataProtectionPolicy: string,
});
const OnTopic = struct({ TopicArn });
const ListTopics = struct({ NextToken: string });
const SetTopicAttributes = struct({ TopicArn, AttributeName: required(string), AttributeValue: string });
const OnResource = struct({ ResourceArn });
const TagResource = struct({ ResourceArn, Tags: required(TagList) });
const UntagResource = struct({ ResourceArn, TagKeys: required(list(string)) });

const DAY_MS = 86_400_000;

function taggedTopic(reader: Reader, arn: string, caller: Caller): Topic {
  const topic = findTopic(reader, arn, caller, 'ResourceArn');
  if (!topic) throw new AwsError('ResourceNotFound', 'Resource does not exist', 404);
  return topic;
}

@Injectable()
export class TopicActions {
  constructor(private readonly changes: TopicChanges) {}

  @SnsAction('CreateTopic', CreateTopic, { optimistic: true })
  async create(input: InputOf<typeof CreateTopic>, caller: Caller): Promise<{ TopicArn: string }> {
    const request = {
      name: input.Name,
      attributes: input.Attributes,
      tags: tagsOf(input.Tags),
      dataProtectionPolicy: input.DataProtectionPolicy,
    };
    const topic = await caller.space.transact(
      (transaction) => this.changes.create(transaction, caller, request),
      caller.guard,
    );
    return { TopicArn: topic.arn };
  }

  @SnsAction('DeleteTopic', OnTopic, { optimistic: true })
  delete(input: InputOf<typeof OnTopic>, caller: Caller): Promise<void> {
    return caller.space.transact((transaction) => {
      const topic = findTopic(transaction, input.TopicArn, caller);
      if (topic?.archive)
        throw new AwsError('InvalidState', 'Invalid state: Cannot delete a topic with an ArchivePolicy');
      if (topic) this.changes.delete(transaction, topic);
    }, caller.guard);
  }

  @SnsAction('ListTopics', ListTopics)
  list(
    { NextToken }: InputOf<typeof ListTopics>,
    caller: Caller,
  ): { Topics: { TopicArn: string }[]; NextToken?: string } {
    const { items, nextToken } = pageOf(
      (after) => caller.space.documents.range(topics, formatArn('sns', caller, ''), after),
      {
        size: limits.page,
        token: NextToken,
        invalidToken: invalidNextToken,
      },
    );
    return { Topics: items.map(({ arn }) => ({ TopicArn: arn })), NextToken: nextToken };
  }

  @SnsAction('GetTopicAttributes', OnTopic)
  getAttributes(input: InputOf<typeof OnTopic>, caller: Caller): { Attributes: Record<string, string | undefined> } {
    const { documents } = caller.space;
    const topic = requireTopic(documents, input.TopicArn, caller);
    const { archive } = topic;
    return {
      Attributes: {
        TopicArn: topic.arn,
        Owner: topic.account,
        DisplayName: '',
        ...topic.attributes,
        Policy: topicPolicy(topic),
        EffectiveDeliveryPolicy: effectiveTopicDeliveryPolicy(topic.attributes.DeliveryPolicy),
        SubscriptionsConfirmed: String(countSubscriptions(documents, topic.arn, 'confirmed')),
        SubscriptionsPending: String(countSubscriptions(documents, topic.arn, 'pending')),
        SubscriptionsDeleted: String(countSubscriptions(documents, topic.arn, 'deleted')),
        BeginningArchiveTime:
          archive &&
          new Date(Math.max(archive.since, caller.space.now() - archive.retentionDays * DAY_MS)).toISOString(),
      },
    };
  }

  @SnsAction('SetTopicAttributes', SetTopicAttributes)
  setAttributes(
    { TopicArn: arn, AttributeName, AttributeValue = '' }: InputOf<typeof SetTopicAttributes>,
    caller: Caller,
  ): Promise<void> {
    return caller.space.transact((transaction) => {
      const topic = requireTopic(transaction, arn, caller);
      if (!isTopicAttribute(AttributeName, topic.fifo)) throw invalidParameter('AttributeName');
      if (AttributeValue === '') refusing(invalidParameter, () => checkEmptyValue(AttributeName));
      this.changes.setAttributes(transaction, topic, { [AttributeName]: AttributeValue });
    });
  }

  @SnsAction('ListTagsForResource', OnResource)
  listTags(input: InputOf<typeof OnResource>, caller: Caller): { Tags: InputOf<typeof TagList> } {
    const { tags } = taggedTopic(caller.space.documents, input.ResourceArn, caller);
    return { Tags: Object.entries(tags).map(([Key, Value]) => ({ Key, Value })) };
  }

  @SnsAction('TagResource', TagResource)
  tag(input: InputOf<typeof TagResource>, caller: Caller): Promise<object> {
    return this.changeTags(input.ResourceArn, caller, tagsOf(input.Tags), []);
  }

  @SnsAction('UntagResource', UntagResource)
  untag(input: InputOf<typeof UntagResource>, caller: Caller): Promise<object> {
    checkNoSystemTags('TagKeys', input.TagKeys);
    return this.changeTags(input.ResourceArn, caller, {}, input.TagKeys);
  }

  /** The result is empty, but clients insist on its element. */
  private async changeTags(arn: string, caller: Caller, added: Tags, removed: string[]): Promise<object> {
    await caller.space.transact((transaction) =>
      this.changes.changeTags(transaction, taggedTopic(transaction, arn, caller), added, removed),
    );
    return {};
  }
}
