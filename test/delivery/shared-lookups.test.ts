import { sharingLookups } from '@fanlet/server/delivery/outbound/shared-lookups';
import { expect, test } from 'vitest';

const found = [{ address: '10.0.0.1', family: 4 }];

function fakeResolver() {
  const asked: ({ hostname: string } & PromiseWithResolvers<typeof found>)[] = [];
  const resolve = sharingLookups((hostname) => {
    asked.push({ hostname, ...Promise.withResolvers() });
    return asked.at(-1)!.promise;
  });
  return { asked, lookUp: (hostname: string) => resolve(hostname, { all: true }) };
}

test('a name that gets no answer takes one lookup, however many connections wait for it', async () => {
  const { asked, lookUp } = fakeResolver();
  const waiting = Array.from({ length: 32 }, () => lookUp('silent.test'));
  const healthy = lookUp('healthy.test');
  expect(asked.map(({ hostname }) => hostname)).toEqual(['silent.test', 'healthy.test']);

  asked[1]!.resolve(found);
  expect(await healthy).toEqual(found);
  asked[0]!.reject(new Error('EAI_AGAIN'));
  for (const lookup of waiting) await expect(lookup).rejects.toThrow('EAI_AGAIN');
});

test('neither an answer nor a failure is kept', async () => {
  const { asked, lookUp } = fakeResolver();
  const failed = lookUp('moving.test');
  asked[0]!.reject(new Error('ENOTFOUND'));
  await expect(failed).rejects.toThrow('ENOTFOUND');
  const answered = lookUp('moving.test');
  asked[1]!.resolve(found);
  await answered;
  void lookUp('moving.test');
  expect(asked).toHaveLength(3);
});
