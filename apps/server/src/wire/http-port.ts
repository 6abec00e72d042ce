import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { Inject, Injectable, type BeforeApplicationShutdown } from '@nestjs/common';
import type { DirectRequest } from '../aws/direct-request';
import { CONFIG, type Config } from '../config/config';
import { Workers } from '../spaces/workers';
import { bounded, HttpListener, serverOptions } from '../aws/http-listener';

/** How long requests, and then deliveries, that are under way may hold up a shutdown. */
const GRACE_MS = 5000;

/** The plain port. */
@Injectable()
export class HttpPort implements BeforeApplicationShutdown {
  private readonly server: Server<typeof DirectRequest>;
  private readonly sockets = new Set<Socket>();

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly listener: HttpListener,
    private readonly workers: Workers,
  ) {
    this.server = bounded(createServer(serverOptions, listener.handle)).on('connection', (socket) => {
      this.sockets.add(socket.once('close', () => this.sockets.delete(socket)));
    });
  }

  /** Gives the URL at which this machine reaches it. */
  async listen(): Promise<string> {
    await once(this.server.listen({ port: this.config.port, host: this.config.host, backlog: 4096 }), 'listening');
    const { address, port } = this.server.address() as AddressInfo;
    const host = address === '0.0.0.0' || address === '::' ? '127.0.0.1' : address;
    return `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.listener.closing = true;
    const closeIdle = setInterval(() => this.closeIdleConnections(), 10);
    const cutOff = setTimeout(() => this.server.closeAllConnections(), GRACE_MS);
    await new Promise((resolve) => this.server.close(resolve));
    clearInterval(closeIdle);
    clearTimeout(cutOff);
    // In memory, nothing that a delivery could still report would outlive the process.
    await this.workers.stop(this.config.redisUrl ? GRACE_MS : 0);
  }

  private closeIdleConnections(): void {
    this.server.closeIdleConnections();
    // Node does not count one as idle if it has never been used.
    for (const socket of this.sockets) if (socket.bytesRead === 0) socket.destroy();
  }
}
