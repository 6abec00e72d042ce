import { flushCompileCache } from 'node:module';
import { options, type Config } from '@fanlet/server/config/config';
import type { Option as Setting } from '@fanlet/server/config/option';
import { Option, type Command } from 'commander';
import { keepHeapSmall } from '../heap';
import { keepCodeOptimized } from '../optimized-code';
import { favourEventLoop } from '../thread-priority';

const words = (key: string): string[] => key.split(/(?=[A-Z])/);
const flagOf = (key: string): string => `--${words(key).join('-').toLowerCase()}`;
const variableOf = (key: string): string => `FANLET_${words(key).join('_').toUpperCase()}`;

const settings = Object.entries(options) as [keyof Config, Setting<unknown>][];

function optionFor(key: string, { argument, description, fallback }: Setting<unknown>): Option {
  const shown =
    typeof fallback === 'string' || typeof fallback === 'number'
      ? `${description} (default: ${fallback})`
      : description;
  if (!argument) return new Option(flagOf(key), shown);
  return new Option(`${flagOf(key)} <${argument}>`, shown).argParser((text, earlier?: string[]) => [
    ...(earlier ?? []),
    text,
  ]);
}

/** A flag wins over its variable. An empty variable counts as unset, as charts and Compose files leave them. */
function configFrom(flags: Record<string, string[] | true | undefined>): Partial<Config> {
  const config: Record<string, unknown> = {};
  for (const [key, setting] of settings) {
    const flag = flags[key];
    const variable = process.env[variableOf(key)];
    const texts = flag === true ? ['true'] : (flag ?? (variable ? [variable] : []));
    try {
      for (const text of texts) config[key] = setting.parse(text, config[key] ?? setting.fallback);
    } catch (error) {
      throw new Error(`${flag ? flagOf(key) : variableOf(key)} ${(error as Error).message}`, { cause: error });
    }
  }
  return config;
}

function greeting(url: string, { redisUrl, access }: Partial<Config>): string {
  const ready = `Fanlet is serving SNS and SQS from ${redisUrl ? 'Redis' : 'memory'} at ${url}\n`;
  if (access === 'keys') return ready;
  return `${ready}Console: ${url}/_fanlet/

Try it:
  curl '${url}/?Action=CreateTopic&Name=orders'

Point the AWS CLI or an SDK at it:
  export AWS_ENDPOINT_URL=${url} AWS_REGION=us-east-1 AWS_DEFAULT_REGION=us-east-1
  export AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test
`;
}

async function serve(flags: Record<string, string[] | true | undefined>): Promise<void> {
  const config = configFrom(flags);
  const { startServer } = await import('@fanlet/server/server');
  const server = await startServer(config).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EADDRINUSE') throw error;
    throw new Error(`${error.message}. Stop what is using that port, or choose another with --port.`);
  });
  // A second signal finds no listener, and ends the process at once.
  for (const signal of ['SIGTERM', 'SIGINT'])
    process.once(signal, () => void server.close().then(() => process.exit(0)));
  // Node saves it only at a clean exit, and test harnesses often kill their servers.
  flushCompileCache();
  keepHeapSmall();
  keepCodeOptimized();
  // Some sandboxes refuse, which costs only a little speed.
  await favourEventLoop().catch(() => {});
  process.stdout.write(greeting(server.url, config));
}

export function addServeCommand(program: Command): void {
  const command = program
    .command('serve')
    .description('serve SNS, SQS, STS, CloudFormation and CloudWatch on one port')
    .addHelpText('after', '\nEvery option is also a variable: --redis-url is FANLET_REDIS_URL.')
    .action(serve);
  for (const [key, setting] of settings) command.addOption(optionFor(key, setting));
}
