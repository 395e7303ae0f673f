import { get } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fakeClock } from '../test/support/clock.ts';
import { GRACE_MS, Verifier, type VerifierAddress } from './verifier.ts';

const ANY_PORT = { host: '127.0.0.1', port: 0 };

async function begin(verifier: Verifier, role: string, address: VerifierAddress = ANY_PORT) {
  const authorizationId = `auth-${role}`;
  const confirm = vi.fn(async (flowId: string) =>
    flowId === `flow-${role}` ? { authorizationId } : undefined,
  );
  const onConfirmed = vi.fn();
  const consent = { authorizationId, url: 'https://provider.example/', label: `Gmail as <${role}>` };
  const link = await verifier.begin({ ...consent, confirm, onConfirmed }, address);
  onTestFinished(() => verifier.close());
  return {
    link,
    confirm,
    onConfirmed,
    back: (flow = `flow-${role}`) => new URL(`?flow_id=${flow}`, link).href,
  };
}

async function open(link: string) {
  const response = await fetch(link, { redirect: 'manual' });
  expect(response.headers.get('location')).toBe('https://provider.example/');
  return response.headers.getSetCookie()[0]!.split(';')[0]!;
}

const read = async (url: string, cookie = '') => (await fetch(url, { headers: { cookie } })).text();
const tokenIn = (page: string) => /name="token" value="(.+?)"/.exec(page)![1]!;
const post = async (url: string, token: string, headers: Record<string, string>) =>
  (await fetch(url, { method: 'POST', headers, body: new URLSearchParams({ token }) })).text();

test('only the button, in the browser that opened the link, confirms; then the port closes', async () => {
  const clock = fakeClock();
  const { link, back, confirm, onConfirmed } = await begin(new Verifier(clock), 'support');
  expect(await read(back())).toContain('did not start here');
  const cookie = await open(link);
  const page = await read(back(), cookie);
  const token = tokenIn(page);
  expect(page).toContain('Connect Gmail as &#60;support&#62;');
  expect(await post(back(), token, {})).toContain('did not start here');
  expect(await post(back(), 'guess', { cookie })).toContain('did not start here');
  expect(await post(back(), token, { cookie, origin: 'https://other.example' })).toContain(
    'did not start here',
  );
  const foreignHost = await new Promise((resolve) =>
    get(link, { headers: { host: 'other.example' } }, (response) => resolve(response.resume().statusCode)),
  );
  expect(foreignHost).toBe(403);
  expect(confirm).not.toHaveBeenCalled();

  expect(await post(back(), token, { cookie })).toContain('Connected Gmail');
  expect(confirm.mock.calls).toEqual([['flow-support']]);
  expect(onConfirmed).toHaveBeenCalledOnce();
  for (const url of [link, back()]) expect(await read(url, cookie)).toContain('already finished');
  clock.advance(GRACE_MS);
  await expect.poll(() => read(link).catch(() => 'closed')).toBe('closed');
});

test('a consent that begins during the grace keeps the port open', async () => {
  const clock = fakeClock();
  const verifier = new Verifier(clock);
  const first = await begin(verifier, 'support');
  verifier.end('auth-support', 'expired');
  expect(await read(first.link)).toContain('has expired');
  const second = await begin(verifier, 'sales');
  clock.advance(GRACE_MS);
  await open(second.link);
});

test('a mismatched, replayed or expired flow gets its own page and confirms nothing', async () => {
  const verifier = new Verifier(fakeClock());
  const [support, sales] = [await begin(verifier, 'support'), await begin(verifier, 'sales')];
  const bystander = await begin(verifier, 'legal');
  const cookie = await open(support.link);
  const token = tokenIn(await read(support.back(), cookie));
  expect(await post(sales.back(), token, { cookie })).toContain('does not match');
  expect(support.onConfirmed).not.toHaveBeenCalled();

  await post(support.back(), token, { cookie });
  expect(await post(support.back(), token, { cookie })).toContain('already finished');
  expect(await post(support.back('another'), token, { cookie })).toContain('already finished');
  expect(await read(support.link)).toContain('already finished');
  expect(support.confirm).toHaveBeenCalledTimes(2);

  const late = await open(sales.link);
  const lateToken = tokenIn(await read(sales.back(), late));
  verifier.end('auth-sales', 'expired');
  expect(await read(sales.back(), late)).toContain('has expired');
  expect(await post(sales.back(), lateToken, { cookie: late })).toContain('has expired');
  expect(sales.confirm).not.toHaveBeenCalled();
  expect(bystander.confirm).not.toHaveBeenCalled();
});

test('with two sign-ins open in one browser, the person says which', async () => {
  const verifier = new Verifier(fakeClock());
  const [support, sales] = [await begin(verifier, 'support'), await begin(verifier, 'sales')];
  const cookie = `${await open(sales.link)}; ${await open(support.link)}`;
  expect(await read(support.back(), cookie)).toMatch(/Which sign-in[^]*support[^]*sales/);
});

test('a taken port is named, and a later attempt works', async () => {
  const port = Number(new URL((await begin(new Verifier(fakeClock()), 'first')).link).port);
  const verifier = new Verifier(fakeClock());
  await expect(begin(verifier, 'support', { ...ANY_PORT, port })).rejects.toThrow(
    `cannot listen on 127.0.0.1:${port}: another program is using that port`,
  );
  const behindProxy = await begin(verifier, 'support', {
    ...ANY_PORT,
    publicUrl: 'https://me.example/verify',
  });
  expect(behindProxy.link).toMatch(/^https:\/\/me\.example\/verify\?start=/);
});
