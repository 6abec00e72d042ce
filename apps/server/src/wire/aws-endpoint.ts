import type { IncomingMessage, ServerResponse } from 'node:http';
import { Inject, Injectable } from '@nestjs/common';
import { Authenticator } from '../access/authenticator';
import type { Caller, Identity } from '../aws/caller';
import type { DirectRequest } from '../aws/direct-request';
import { AwsError, serviceUnavailable } from '../aws/errors';
import { Hooks } from '../aws/hooks';
import { originOf } from '../aws/origin';
import { LOG, type Log } from '../config/log';
import { SpaceGone, StaleDocuments, StoreFull, StoreUnavailable } from '../store/port';
import { serveInBurst } from './bursts';
import { Exchange } from './exchange';
import { RequestReader, type ReadRequest } from './request-reader';
import { free, joined } from './spent-bytes';

/** Room for a message of 1 MiB in which every byte is escaped. */
export const MAX_REQUEST_BYTES = 6 * 2 ** 20;

const tooLarge = (): AwsError =>
  new AwsError('RequestEntityTooLarge', `A request may have at most ${MAX_REQUEST_BYTES} bytes.`, 413);

function callerOf({ space, region, account, principal }: Identity, request: IncomingMessage): Caller {
  const traceHeader = request.headers['x-amzn-trace-id'] as string | undefined;
  const connection = request.socket;
  return {
    space,
    region,
    account,
    principal,
    origin: originOf(request),
    traceHeader,
    connection,
    guard: undefined,
    wouldDeny: undefined,
  };
}

/** Serves every AWS API: reads a request, finds out who sent it, runs its action and writes the answer. */
@Injectable()
export class AwsEndpoint {
  constructor(
    private readonly reader: RequestReader,
    private readonly authenticator: Authenticator,
    private readonly hooks: Hooks,
    @Inject(LOG) private readonly log: Log,
  ) {}

  handle(request: DirectRequest, response: ServerResponse): void {
    const exchange = new Exchange(request, response);
    this.reader.recognize(exchange);
    const chunks: Buffer[] = [];
    let size = 0;
    request.reader = (chunk) => {
      if (size > MAX_REQUEST_BYTES) return;
      if (!chunk) this.serveSoon(exchange, joined(chunks));
      else if ((size += chunk.length) <= MAX_REQUEST_BYTES) chunks.push(chunk);
      else exchange.refuse(tooLarge());
    };
  }

  /** Without reading its body. */
  refuse(request: IncomingMessage, response: ServerResponse, error: AwsError): void {
    const exchange = new Exchange(request, response);
    this.reader.recognize(exchange);
    exchange.refuse(error);
  }

  private serveSoon(exchange: Exchange, body: Buffer): void {
    serveInBurst(() => void this.serve(exchange, body));
  }

  private async serve(exchange: Exchange, body: Buffer): Promise<void> {
    let call: ReadRequest | undefined;
    let status = 200;
    try {
      const read = this.reader.read(exchange, body);
      call = read instanceof Promise ? await read : read;
      exchange.answer(call.action.definition.name, await this.perform(call, exchange.request, body, true));
    } catch (error) {
      const refusal = this.toAwsError(error, exchange);
      status = refusal.status;
      exchange.refuse(refusal);
    }
    free(body);
    if (call) for (const hook of this.hooks.afterCall) hook(call.action.definition, status);
  }

  /** @param firstTry A second try starts from fresh documents, and from the space as the register now has it. */
  private async perform(
    call: ReadRequest,
    request: IncomingMessage,
    body: Buffer,
    firstTry: boolean,
  ): Promise<object | void> {
    const { action, input } = call;
    const { method = 'GET', url = '/', headers } = request;
    const identified = this.authenticator.identify({
      method,
      url,
      headers,
      body,
      action: action.definition.name,
      parameters: input,
    });
    const caller = callerOf(identified instanceof Promise ? await identified : identified, request);
    const { store } = caller.space;
    try {
      if (firstTry && action.definition.optimistic) caller.guard = store.guard;
      else await store.refresh();
      for (const hook of this.hooks.beforeCall) {
        const pending = hook({ action: action.definition, input, caller });
        if (pending) await pending;
      }
      return await action.handle(input, caller);
    } catch (error) {
      if (firstTry && (await this.mayDifferNow(error, caller))) return this.perform(call, request, body, false);
      throw error;
    }
  }

  private async mayDifferNow(error: unknown, { space, guard }: Caller): Promise<boolean> {
    if (error instanceof StaleDocuments || error instanceof SpaceGone) return true;
    if (guard === undefined || !(error instanceof AwsError)) return false;
    return space.store.refresh().then(
      () => space.store.guard !== guard,
      () => true,
    );
  }

  private toAwsError(error: unknown, { requestId }: Exchange): AwsError {
    if (error instanceof AwsError) return error;
    if (error instanceof StoreUnavailable) return serviceUnavailable(error.message);
    if (error instanceof StoreFull) return new AwsError('OverLimit', error.message, 403);
    this.log.error({ err: error, requestId }, 'a request failed');
    return new AwsError(
      'InternalFailure',
      `Fanlet failed; its log has the cause, under the request id ${requestId}.`,
      500,
    );
  }
}
