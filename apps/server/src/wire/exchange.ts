import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { AwsError } from '../aws/errors';
import { Bursts } from './bursts';
import { noteBody } from './large-bodies';
import { queryProtocol, type Protocol } from './protocols';
import { services, type Service } from './services';

/**
 * Waking a sleeping client costs more than most calls do, and one that is still reading the last answer needs no waking.
 * Newest first, so that a long poll gets a message ahead of the receipt for its publish.
 */
const answers = new Bursts('newest first');

/** One request and its answer. It learns the protocol and the service as the request is read, so that an error has their shape. */
export class Exchange {
  readonly requestId = randomUUID();
  protocol: Protocol = queryProtocol;
  service: Service = services[0]!;

  constructor(
    readonly request: IncomingMessage,
    private readonly response: ServerResponse,
  ) {}

  answer(action: string, result: object | void): void {
    this.send(200, this.protocol.result(this.service, action, result, this.requestId), []);
  }

  refuse(error: AwsError): void {
    const fault = error.senderFault ? 'Sender' : 'Receiver';
    const headers = this.protocol.namesQueryError ? ['x-amzn-query-error', `${error.code};${fault}`] : [];
    this.send(error.status, this.protocol.error(this.service, error, this.requestId), headers);
  }

  private send(status: number, content: string | Buffer, headers: string[]): void {
    const body = typeof content === 'string' ? Buffer.from(content) : content;
    headers.push(...this.protocol.headers, 'x-amzn-RequestId', this.requestId, 'Content-Length', String(body.length));
    noteBody(body);
    this.response.writeHead(status, headers);
    answers.add(() => this.response.end(body));
  }
}
