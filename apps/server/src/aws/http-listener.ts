import type { IncomingMessage, RequestListener, Server, ServerResponse } from 'node:http';
import { Injectable } from '@nestjs/common';
import { DirectRequest } from './direct-request';
import { serviceUnavailable, type AwsError } from './errors';
import { Uploads } from './uploads';

/** For the plain port and the TLS port alike. */
export const serverOptions = {
  IncomingMessage: DirectRequest,
  // The one timer for silence also covers a connection between requests, and need not be set again for each.
  keepAliveTimeout: 0,
  headersTimeout: 20_000,
  requestTimeout: 60_000,
  connectionsCheckingInterval: 10_000,
};

/** Longer than any wait, and than clients keep an idle connection, so that no request meets a closing socket. */
const SILENCE_MS = 300_000;
const MAX_CONNECTIONS = 20_000;

export function bounded<S extends Pick<Server, 'timeout' | 'maxConnections'>>(server: S): S {
  server.timeout = SILENCE_MS;
  server.maxConnections = MAX_CONNECTIONS;
  return server;
}

interface Routes {
  aws(request: DirectRequest, response: ServerResponse): void;
  own: RequestListener;
  refuseAws(request: IncomingMessage, response: ServerResponse, error: AwsError): void;
}

const OWN_ROUTES = /^\/(_fanlet(\/|\?|$)|(healthz|readyz|metrics|favicon\.ico)(\?|$)|[^?]*\.pem$)/;
const CROWDED = 'Too many large requests are under way. Try again.';

/** Sends AWS calls straight to their endpoint, sparing each the cost of a router, and everything else to Fastify. */
@Injectable()
export class HttpListener {
  /** Set while the server is closing, so that clients take their connections elsewhere. */
  closing = false;
  private routes!: Routes;
  private readonly uploads = new Uploads();

  route(routes: Routes): void {
    this.routes = routes;
  }

  readonly handle = (request: DirectRequest, response: ServerResponse): void => {
    const { url = '/', method } = request;
    const isOwn = url !== '/' && OWN_ROUTES.test(url);
    if (this.closing) response.shouldKeepAlive = false;
    if (url === '/' && method === 'GET' && !request.headers.authorization)
      response.writeHead(302, { Location: '/_fanlet/' }).end();
    else if (this.uploads.admit(request, response)) this.routes[isOwn ? 'own' : 'aws'](request, response);
    else if (!isOwn) this.routes.refuseAws(request, response, serviceUnavailable(CROWDED));
    else response.writeHead(503, { 'Content-Type': 'application/json' }).end(JSON.stringify({ message: CROWDED }));
  };
}
