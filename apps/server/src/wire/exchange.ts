import type { IncomingMessage, ServerResponse } from 'node:http';
import type { AwsError } from '../aws/errors';
import { sendInBurst } from './bursts';
import { queryProtocol, type Content, type Protocol } from './protocols';
import { nextRequestId } from './request-ids';
import { services, type Service } from './services';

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

  private send(status: number, content: Content, headers: string[]): void {
    let length = 0;
    for (const piece of content) length += Buffer.byteLength(piece);
    headers.push(...this.protocol.headers, 'x-amzn-RequestId', this.requestId, 'Content-Length', String(length));
    const { response } = this;
    response.writeHead(status, headers);
    sendInBurst(() => {
      const last = content.pop();
      for (const piece of content) response.write(piece);
      response.end(last);
    });
  }
}
