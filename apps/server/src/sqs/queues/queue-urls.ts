import type { Caller } from '../../aws/caller';
import type { AwsError } from '../../aws/errors';
import { queueArnOfUrl, queues, type Queue } from '../../model/queue';
import type { Transaction } from '../../spaces/transaction';
import { invalidAddress, noSuchQueue } from '../errors';

/** A bare name, or a URL whose path ends in an account and a name. An ARN is neither. */
const ADDRESS = /^[^/:]+$|\/\d{12}\/[^/]+\/?$/;

const nothingAt = (url: string, { origin }: Caller): AwsError =>
  ADDRESS.test(url) ? noSuchQueue() : invalidAddress(origin);

export function queueAt(url: string, caller: Caller): Queue {
  const queue = caller.space.documents.get(queues, queueArnOfUrl(url, caller));
  if (!queue) throw nothingAt(url, caller);
  return queue;
}

/** Runs a transaction on the queue at a URL. */
export function changeQueue(
  url: string,
  caller: Caller,
  change: (transaction: Transaction, queue: Queue) => unknown,
): Promise<void> {
  return caller.space.transact((transaction) => {
    const queue = transaction.get(queues, queueArnOfUrl(url, caller));
    if (!queue) throw nothingAt(url, caller);
    change(transaction, queue);
  }, caller.guard);
}
