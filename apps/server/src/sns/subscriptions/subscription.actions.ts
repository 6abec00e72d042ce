import { Injectable } from '@nestjs/common';
import { SnsAction } from '../../aws/action';
import { partitionOf } from '../../aws/arn';
import type { Caller } from '../../aws/caller';
import { pageOf } from '../../aws/paging';
import { boolean, map, required, string, struct, type InputOf } from '../../aws/shapes';
import { effectiveSubscriptionDeliveryPolicy } from '../../delivery/delivery-policy';
import { shownEndpoint, subscriptions, subscriptionsOf, type Subscription } from '../../model/subscription';
import { invalidNextToken, invalidParameter } from '../errors';
import { limits } from '../limits';
import { requireTopic } from '../topics/find-topic';
import { requireSubscription } from './find-subscription';
import { isSubscriptionAttribute, subscriptionDefaults } from './subscription-attributes';
import { SubscriptionChanges } from './subscription-changes';

const TopicArn = required(string);
const SubscriptionArn = required(string);

const Subscribe = struct({
  TopicArn,
  Protocol: required(string),
  Endpoint: string,
  Attributes: map(string),
  ReturnSubscriptionArn: boolean,
});
const ListAll = struct({ NextToken: string });
const ListByTopic = struct({ TopicArn, NextToken: string });
const GetAttributes = struct({ SubscriptionArn });
const SetAttributes = struct({ SubscriptionArn, AttributeName: required(string), AttributeValue: string });

interface SubscriptionList {
  Subscriptions: Record<string, string>[];
  NextToken?: string;
}

function summaryOf(subscription: Subscription): Record<string, string> {
  const { arn, owner, protocol, topicArn } = subscription;
  return {
    SubscriptionArn: arn,
    Owner: owner,
    Protocol: protocol,
    Endpoint: shownEndpoint(subscription),
    TopicArn: topicArn,
  };
}

function listed(
  { space }: Caller,
  prefix: string,
  token: string | undefined,
  keep?: (subscription: Subscription) => boolean,
): SubscriptionList {
  const range = (after?: string): Iterable<[string, Subscription]> =>
    space.documents.range(subscriptions, prefix, after);
  const { items, nextToken } = pageOf(range, { size: limits.page, token, keep, invalidToken: invalidNextToken });
  const Subscriptions = items.map((subscription) => ({
    ...summaryOf(subscription),
    SubscriptionArn: { confirmed: subscription.arn, pending: 'PendingConfirmation', deleted: 'Deleted' }[
      subscription.status
    ],
  }));
  return { Subscriptions, NextToken: nextToken };
}

@Injectable()
export class SubscriptionActions {
  constructor(private readonly changes: SubscriptionChanges) {}

  @SnsAction('Subscribe', Subscribe, { optimistic: true })
  async subscribe(input: InputOf<typeof Subscribe>, caller: Caller): Promise<{ SubscriptionArn: string }> {
    const request = { protocol: input.Protocol, endpoint: input.Endpoint ?? '', attributes: input.Attributes };
    const { arn, status } = await caller.space.transact(
      (transaction) =>
        this.changes.subscribe(transaction, caller, requireTopic(transaction, input.TopicArn, caller), request),
      caller.guard,
    );
    return { SubscriptionArn: status === 'confirmed' || input.ReturnSubscriptionArn ? arn : 'pending confirmation' };
  }

  @SnsAction('ListSubscriptions', ListAll)
  listAll({ NextToken }: InputOf<typeof ListAll>, caller: Caller): SubscriptionList {
    const { region, account } = caller;
    return listed(caller, `arn:${partitionOf(region)}:sns:${region}:`, NextToken, ({ owner }) => owner === account);
  }

  @SnsAction('ListSubscriptionsByTopic', ListByTopic)
  listByTopic(input: InputOf<typeof ListByTopic>, caller: Caller): SubscriptionList {
    return listed(
      caller,
      subscriptionsOf(requireTopic(caller.space.documents, input.TopicArn, caller).arn),
      input.NextToken,
    );
  }

  @SnsAction('GetSubscriptionAttributes', GetAttributes)
  getAttributes(
    input: InputOf<typeof GetAttributes>,
    caller: Caller,
  ): { Attributes: Record<string, string | undefined> } {
    const { documents } = caller.space;
    const subscription = requireSubscription(documents, input.SubscriptionArn, caller);
    const topic = requireTopic(documents, subscription.topicArn, caller);
    const attributes = { ...subscriptionDefaults, ...subscription.attributes };
    return {
      Attributes: {
        ...summaryOf(subscription),
        // Only lists mask a password. Terraform compares this with its configuration.
        Endpoint: subscription.endpoint,
        SubscriptionPrincipal: subscription.principal,
        PendingConfirmation: String(subscription.status === 'pending'),
        ConfirmationWasAuthenticated: String(subscription.confirmationWasAuthenticated),
        ...attributes,
        FilterPolicyScope: attributes.FilterPolicy && attributes.FilterPolicyScope,
        EffectiveDeliveryPolicy: subscription.protocol.startsWith('http')
          ? effectiveSubscriptionDeliveryPolicy(topic.attributes.DeliveryPolicy, attributes.DeliveryPolicy)
          : undefined,
      },
    };
  }

  @SnsAction('SetSubscriptionAttributes', SetAttributes)
  setAttributes(
    { SubscriptionArn: arn, AttributeName, AttributeValue = '' }: InputOf<typeof SetAttributes>,
    caller: Caller,
  ): Promise<void> {
    return caller.space.transact((transaction) => {
      const subscription = requireSubscription(transaction, arn, caller);
      if (!isSubscriptionAttribute(AttributeName)) throw invalidParameter('AttributeName');
      const topic = requireTopic(transaction, subscription.topicArn, caller);
      this.changes.setAttributes(transaction, topic, subscription, { [AttributeName]: AttributeValue });
    });
  }
}
