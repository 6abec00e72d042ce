import type { IncomingMessage, ServerResponse } from 'node:http';
import type { AwsError } from '../aws/errors';
import { sendInBurst } from './bursts';
import { isLarge, noteIfLarge } from './large-bodies';
import { queryProtocol, type Protocol } from './protocols';
import { nextRequestId } from './request-ids';
import { services, type Service } from './services';
import { free } from './spent-bytes';

/** One request and its answer. It learns the protocol and the service as the request is read, so that an error has their shape. */
export class Exchange {
  readonly requestId = nextRequestId();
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
    noteIfLarge(content);
    // Node copies a text to put the headers ahead of it, which pays only for a small one.
    const body = isLarge(content) ? Buffer.from(content) : content;
    headers.push(
      ...this.protocol.headers,
      'x-amzn-RequestId',
      this.requestId,
      'Content-Length',
      String(Buffer.byteLength(body)),
    );
    this.response.writeHead(status, headers);
    sendInBurst(() => this.response.end(body, typeof body === 'string' ? undefined : () => free(body)));
  }
}
