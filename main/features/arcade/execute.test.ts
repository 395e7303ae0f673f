import { afterAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import type { Verb } from '../../../engine/call.ts';
import { PROVIDER_TOKEN } from '../../../test/stand-ins/arcade-accounts.ts';
import { defineTool } from '../../../test/stand-ins/arcade-tools.ts';
import { ARCADE_KEY, startArcade, type Fault } from '../../../test/stand-ins/arcade.ts';
import { findArtifact } from './artifact.ts';
import { ArcadeClient } from './client.ts';
import { execute } from './execute.ts';

const arcade = await startArcade();
afterAll(() => arcade.close());
beforeEach(() => {
  arcade.executions.length = 0;
  arcade.options.missingSignIn = undefined;
});

const clientOf = (options = {}) =>
  new ArcadeClient({ key: ARCADE_KEY, baseUrl: arcade.url, timeoutSeconds: 30, ...options });
const call = { tool: 'Gmail.SendEmail', input: { subject: 'Hi' }, principal: 'acme/support' };
const run = (verb: Verb, options = {}) => execute(clientOf(options), { ...call, verb, idempotencyKey: 'r1' });
const toolError = (kind: string, status_code?: number) =>
  ({
    response: { success: false, output: { error: { kind, message: 'No.', can_retry: true, status_code } } },
  }) as Fault;

test('a call arrives under its principal, and its artifact is found', async () => {
  expect(await run('ship')).toMatchObject({
    outcome: 'ok',
    url: 'https://app.example/items/1',
    artifactId: 'item-1',
  });
  expect(arcade.executions).toEqual([{ tool_name: call.tool, input: call.input, user_id: 'acme/support' }]);
});

test.each<[Fault, string, boolean]>([
  [{ status: 500 }, 'may_have_run', false],
  [{ status: 503, headers: { 'x-should-retry': 'true' } }, 'may_have_run', false],
  [{ status: 408 }, 'may_have_run', false],
  [{ status: 409 }, 'may_have_run', false],
  [{ status: 307, headers: { location: '/v1/tools/execute' } }, 'may_have_run', false],
  [{ status: 200, body: '<html>' }, 'may_have_run', false],
  [{ response: {} }, 'may_have_run', false],
  ['drop', 'may_have_run', false],
  [toolError('NETWORK_TRANSPORT_RUNTIME_TIMEOUT'), 'may_have_run', false],
  [toolError('TOOL_RUNTIME_BAD_OUTPUT_VALUE'), 'may_have_run', false],
  [toolError('A_KIND_FROM_THE_FUTURE'), 'may_have_run', false],
  [toolError('TOOL_RUNTIME_FATAL'), 'error', false],
  [{ response: { success: false } }, 'error', false],
  [toolError('UPSTREAM_RUNTIME_VALIDATION_ERROR'), 'error', true],
  [toolError('UPSTREAM_RUNTIME_BAD_REQUEST', 400), 'error', true],
  [toolError('UPSTREAM_RUNTIME_BAD_REQUEST', 408), 'may_have_run', false],
  [toolError('UPSTREAM_RUNTIME_BAD_REQUEST', 409), 'may_have_run', false],
  [toolError('TOOL_DEFINITION_BAD_OUTPUT_SCHEMA'), 'error', true],
  // Arcade's hooks can deny a call after it has run, too.
  [toolError('CONTEXT_DENIED'), 'may_have_run', false],
  [{ status: 400 }, 'error', true],
  [{ status: 403 }, 'error', true],
  [{ status: 429, headers: { 'retry-after': '0' } }, 'error', true],
])('a draft or ship that meets %j is sent once: %s, refused %s', async (fault, outcome, refused) => {
  for (const verb of ['draft', 'ship'] as const) {
    arcade.failNext(fault);
    expect({ refused: false, ...(await run(verb)) }).toMatchObject({ outcome, refused });
  }
  expect(arcade.executions).toHaveLength(2);
});

test.each(['hang', 'stall'] as const)('a ship that meets a %s ends at the deadline', async (fault) => {
  arcade.failNext(fault);
  expect(await run('ship', { timeoutSeconds: 1 })).toEqual({
    outcome: 'may_have_run',
    error: 'Arcade did not answer within 1 s. The call may have run: do not repeat it.',
  });
  expect(arcade.executions).toHaveLength(1);
});

test('a look is tried again, but does not sit out a long Retry-After', async () => {
  arcade.failNext({ status: 500 }, { status: 429, headers: { 'retry-after': '0' } });
  expect((await run('look')).outcome).toBe('ok');
  arcade.failNext({ status: 429, headers: { 'retry-after': '3600' } });
  expect((await run('look')).error).toBe('Arcade is limiting requests. Try again in 3600 s.');
  expect(arcade.executions).toHaveLength(4);
});

test('a call that never left did not run', async () => {
  const gone = await startArcade();
  await gone.close();
  expect(await run('ship', { baseUrl: gone.url })).toMatchObject({ outcome: 'not_run', refused: true });
});

test.each(['forbidden', 'in_output'] as const)('a missing sign-in is recognised: %s', async (shape) => {
  arcade.options.missingSignIn = shape;
  expect(await run('ship')).toMatchObject({ outcome: 'authorization_required', refused: true });
});

test('neither a token nor the key comes back', async () => {
  const value = {
    access_token: PROVIDER_TOKEN,
    context: { token: PROVIDER_TOKEN },
    next_page_token: 'p2',
    url: `https://app.example/file?page_token=p3&access_token=${PROVIDER_TOKEN}&size=2`,
    body: JSON.stringify({ refreshToken: PROVIDER_TOKEN }),
  };
  const authorization = { status: 'completed' as const, context: { token: PROVIDER_TOKEN } };
  arcade.failNext(
    { response: { success: true, output: { value, authorization } } },
    { status: 400, body: { message: `Bad header ${ARCADE_KEY}` } },
  );
  arcade.accounts.connect('acme/sales', 'google', []);
  const signIn = await clientOf().authorize('acme/sales', {
    provider: 'google',
    providerType: 'oauth2',
    scopes: [],
  });
  const seen = JSON.stringify([await run('ship'), await run('ship'), signIn]);
  expect(seen).toContain('"next_page_token":"p2"');
  expect(seen).toContain('?page_token=p3&access_token=[redacted]&size=2');
  expect(seen).not.toMatch(new RegExp(`${PROVIDER_TOKEN}|${ARCADE_KEY}`));
});

test('the list of tools is paged, with progress', async () => {
  const many = await startArcade({ tools: Array.from({ length: 250 }, (_, n) => defineTool(`Own.Get${n}`)) });
  onTestFinished(() => many.close());
  const progress: string[] = [];
  const tools = await clientOf({ baseUrl: many.url }).listTools(undefined, (done, total) => {
    progress.push(`${done}/${total}`);
  });
  expect(tools).toHaveLength(250);
  expect(progress).toEqual(['100/250', '200/250', '250/250']);
});

test.each([
  [
    {
      user: { html_url: 'https://a.example/u' },
      url: 'https://a.example/api',
      html_url: 'https://a.example/1',
    },
    'https://a.example/1',
  ],
  ['{"file":{"webViewLink":"https://a.example/f"}}', 'https://a.example/f'],
  [{ url: 'https://a.example/auth?client_id=1' }, undefined],
  [{ url: 'javascript:alert(1)' }, undefined],
])('the link in %j is %s', (result, url) => expect(findArtifact(result).url).toBe(url));
