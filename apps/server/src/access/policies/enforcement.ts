import { Inject, Injectable } from '@nestjs/common';
import type { ServiceName } from '../../aws/action';
import type { Caller } from '../../aws/caller';
import { AwsError } from '../../aws/errors';
import { Hooks, type Call } from '../../aws/hooks';
import { CONFIG, type Config } from '../../config/config';
import { LOG, type Log } from '../../config/log';
import type { Queue } from '../../model/queue';
import type { Topic } from '../../model/topic';
import { PerSpace, type Space } from '../../spaces/space';
import { actorOf, type Actor } from '../actors';
import { errors } from '../errors';
import { authorize, type Denial } from './authorize';
import { CallContext } from './call-context';
import { Decisions } from './decisions';
import { whyDeliveryDenied } from './deliveries';
import { inputKeysOf, permissionsOf } from './permissions';

/** Null allows the call; a text says why AWS would not. */
type Decision = string | null;

/** Applies policies to calls and deliveries: it denies them, or lets them through and says that AWS would not. */
@Injectable()
export class Enforcement {
  private readonly decisions = new PerSpace(() => new Decisions<Decision>());
  private readonly warned = new PerSpace(() => new Set<string>());

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    @Inject(LOG) private readonly log: Log,
    hooks: Hooks,
  ) {
    hooks.beforeCall.push((call) => this.checkCall(call));
    hooks.deniesDelivery = (space, topic, queue) => this.deniesDelivery(space, topic, queue);
  }

  isOnIn(space: Space): boolean {
    return space.settings.enforcePolicies ?? this.config.enforcePolicies;
  }

  /** Refuses the call, or only notes the reason. */
  deny(caller: Caller, service: ServiceName, action: string, reason: string): void {
    if (this.isOnIn(caller.space)) throw refusal(service, reason);
    caller.wouldDeny = reason;
    this.warnOnce(caller.space, action, reason);
  }

  private checkCall(call: Call): void {
    const { action, caller } = call;
    // STS judges its own calls, and a link is its own permission.
    if (action.service === 'sts' || (!caller.principal && /^(ConfirmSubscription|Unsubscribe)$/.test(action.name)))
      return;
    const decision = this.decisionOn(call);
    if (decision !== null) this.deny(caller, action.service, action.name, decision);
  }

  private decisionOn(call: Call): Decision {
    const { action, input, caller } = call;
    const actor = actorOf(caller);
    const target = (input.QueueUrl || input.TopicArn || input.TargetArn) as string | undefined;
    const { revision } = caller.space.documents;
    const decisions = this.decisions.of(caller.space);
    const known = target ? decisions.get(revision, actor, action, target) : undefined;
    if (known !== undefined) return known;

    const { decision, varies } = decide(call, actor);
    // The other actions are too rare to be worth it.
    if (target && action.optimistic && !varies) decisions.keep(revision, actor, action, target, decision);
    return decision;
  }

  private deniesDelivery(space: Space, topic: Topic, queue: Queue): boolean {
    const isOn = this.isOnIn(space);
    if (!isOn && this.warned.of(space).has('delivery')) return false;
    const reason = whyDeliveryDenied(topic, queue, space.now());
    if (reason && !isOn) this.warnOnce(space, 'delivery', `${topic.arn} could not deliver. ${reason}`);
    return isOn && reason !== undefined;
  }

  private warnOnce(space: Space, action: string, reason: string): void {
    const warned = this.warned.of(space);
    if (warned.has(action)) return;
    warned.add(action);
    this.log.warn(
      { space: space.name, action, reason },
      'AWS would deny this; it goes through without --enforce-policies',
    );
  }
}

/** `varies` is set if the same caller's next call on the same target could be decided otherwise. */
function decide(call: Call, actor: Actor): { decision: Decision; varies: boolean } {
  let varies = false;
  for (const [permission, resource] of permissionsOf(call)) {
    const context = new CallContext(call.caller, actor, resource, () => inputKeysOf(call));
    const denial = authorize(call.caller.space, actor, permission, resource, context.valuesOf);
    varies ||= context.varies;
    if (denial) return { decision: notAuthorized(actor, permission, resource.arn, denial), varies };
  }
  return { decision: null, varies };
}

/** AWS's sentence, and then the statement at fault. */
export function notAuthorized(actor: Actor, permission: string, resource: string, { cause, detail }: Denial): string {
  const sentence = `is not authorized to perform: ${permission} on resource: ${resource} ${cause}`;
  // SQS alone writes its actions in lower case.
  const spelt = permission.startsWith('sqs:') ? sentence.replaceAll(permission, permission.toLowerCase()) : sentence;
  return `User: ${actor.arn} ${spelt}. ${detail}`;
}

function refusal(service: ServiceName, reason: string): AwsError {
  if (service === 'sns') return new AwsError('AuthorizationError', reason, 403);
  return service === 'sqs'
    ? new AwsError('AccessDenied', reason, 403, 'AccessDeniedException')
    : errors.accessDenied(reason);
}
