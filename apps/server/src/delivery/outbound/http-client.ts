import { lookup } from 'node:dns/promises';
import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { Agent } from 'undici';
import { CONFIG, type Config } from '../../config/config';
import { Alarm } from '../../spaces/alarm';
import { Line } from '../../store/line';
import { readCertificate } from '../pem';
import { guardedConnector } from './address-guard';
import { Exchange, TimedOut, type Answer } from './exchange';
import { sharingLookups } from './shared-lookups';

export interface Post {
  origin: string;
  path: string;
  /** Names and values in turn. */
  headers: string[];
  body: string;
}

/** Past this many, a connection is closed after its request instead of being kept for the next. */
const MAX_IDLE_SOCKETS = 2048;
const MAX_IDLE_MS = 30_000;
const DEADLINE_CHECK_MS = 200;

/** Every outbound HTTP request: pooled, guarded, bounded in time and size, and never redirected. */
@Injectable()
export class HttpClient implements OnApplicationShutdown {
  private agent: Agent | undefined;
  private loading: Promise<Agent> | undefined;
  private sockets = 0;
  private readonly authority: string | undefined;
  private readonly underWay = new Line<Exchange>();
  /** One timer for all requests costs less than one for each. */
  private readonly deadlines = new Alarm(() => this.cancelOverdue());

  constructor(@Inject(CONFIG) private readonly config: Config) {
    this.authority = config.subscriberCa && readCertificate(config.subscriberCa, '--subscriber-ca');
  }

  post(request: Post, timeoutSeconds = this.config.deliveryTimeoutSeconds): Promise<Answer> {
    const { agent } = this;
    if (!agent) return (this.loading ??= this.load()).then(() => this.post(request, timeoutSeconds));

    return new Promise((resolve, reject) => {
      const { origin, path, headers, body } = request;
      const reset = this.sockets - this.underWay.size > MAX_IDLE_SOCKETS ? true : undefined;
      if (this.underWay.size === 0) this.deadlines.within(DEADLINE_CHECK_MS);
      agent.dispatch(
        { origin, path, method: 'POST', headers, body, reset, blocking: false },
        new Exchange(performance.now() + timeoutSeconds * 1000, this.underWay, resolve, reject),
      );
    });
  }

  async onApplicationShutdown(): Promise<void> {
    this.deadlines.cancel();
    await (await this.loading)?.destroy();
  }

  private cancelOverdue(): void {
    const now = performance.now();
    for (const exchange of this.underWay.members()) if (exchange.deadline <= now) exchange.cancel(new TimedOut());
    if (this.underWay.size > 0) this.deadlines.within(DEADLINE_CHECK_MS);
  }

  private async load(): Promise<Agent> {
    const [{ Agent, buildConnector }, tls] = await Promise.all([import('undici'), import('node:tls')]);
    const secureContext = this.authority
      ? tls.createSecureContext({ ca: [...tls.rootCertificates, this.authority] })
      : undefined;
    const timeout = this.config.deliveryTimeoutSeconds * 1000;
    // SNS speaks HTTP/1.1 to subscribers.
    const allowH2 = false;
    const connect = guardedConnector(sharingLookups(lookup), (guardedLookup) =>
      buildConnector({ lookup: guardedLookup, secureContext, timeout, allowH2 }),
    );
    return (this.agent = new Agent({
      allowH2,
      headersTimeout: 0,
      bodyTimeout: 0,
      keepAliveMaxTimeout: MAX_IDLE_MS,
      connect: (options, callback) =>
        connect(options, (...result) => {
          if (result[1]) {
            this.sockets++;
            result[1].once('close', () => this.sockets--);
          }
          callback(...result);
        }),
    }));
  }
}
