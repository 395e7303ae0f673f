import { expect, it } from 'vitest';
import type { CallRequest } from '../../../engine/call.ts';
import { needs } from '../../../test/support/needs.ts';
import { shell, startWatchedJob, type Step } from '../../../test/support/watched-job.ts';

const job = 'nightly';
const PUSH = 'git push origin/main';
const push = shell('git push origin main');
const mail = (recipient: string, more = {}): Step => ['Gmail.SendEmail', { recipient, body: 'Hi', ...more }];
const refund = (amount: number): Step => ['Stripe.CreateRefund', { amount }];

const policyWith = (role = {}, more = {}) => ({
  safeguards: { publishes: 'card', destroys: 'card' },
  toolkits: { gmail: ['Gmail'], stripe: ['Stripe'] },
  rules: [
    { tool: 'Gmail.SendEmail', verb: 'ship' },
    { tool: 'Stripe.CreateRefund', verb: 'ship', amount: 'amount' },
  ],
  profile_roles: { '*': 'worker' },
  roles: { worker: { grants: [{ toolkit: '*', verbs: ['look', 'draft', 'ship'] }], ...role } },
  ...more,
});

/** A job whose watched run made these ships, each on its card, and a pending mandate. Nothing is ever run. */
async function shippingJob(steps: Step[], policy = policyWith()) {
  const watched = await startWatchedJob({ policy });
  const { app } = watched;
  const { call } = watched.begin();
  for (const step of steps) {
    const { call_id } = await call(step);
    await app.answer(true);
    await app.agent().claim(call_id, ...step);
    await app.agent().report(call_id, 'ok');
  }
  await app.invoke('mandate.propose', { job });
  const name = (counts: Record<string, number>, more = {}) =>
    app.invoke('mandate.approve', {
      job,
      ships: Object.entries(counts).map(([name, perRun]) => ({ name, perRun })),
      ...more,
    });
  /** Gives the state of each call of a new run. A card is denied at once. */
  function night(who?: Parameters<typeof watched.begin>[0]) {
    const { call } = watched.begin(who);
    return async (step: Step, more?: Partial<CallRequest>) => {
      const { state, code } = await call(step, more);
      if (state === 'waiting') await app.answer(false);
      return state === 'denied' ? code : state;
    };
  }
  const setPolicy = (next: object) => app.invoke('policy.save', { text: JSON.stringify(next) });
  return { ...watched, name, night, setPolicy };
}

it('offers the ships that ran, unnamed, and none that was refused', async () => {
  const { app, night, status } = await shippingJob([push, push, mail('ann@example.com')]);
  await night()(shell('git push --force origin main'));
  expect((await status()).terms?.ships).toMatchObject([
    { name: 'Gmail.SendEmail ann@example.com', perRun: 0, seen: { times: 1 } },
    { name: PUSH, perRun: 0, seen: { times: 2, runs: 1, mostInARun: 2 } },
  ]);
  await app.invoke('mandate.approve', { job });
  expect((await app.invoke('mandate.export', { job })).text).not.toContain('ships');
  expect(await night()(push)).toBe('waiting');
});

it('lets a named ship run so many times a run, shared with subagents, in parallel and across a restart', async () => {
  const { app, begin, name, night, restart } = await shippingJob([push]);
  const { approved } = await name({ [PUSH]: 2 });
  const first = night({ run: 'one' });
  const { call } = begin({ run: 'one' });
  expect(await call(push)).toMatchObject({ state: 'allowed', claim: true });
  expect((await app.receipts())[0]?.approver).toMatchObject({
    choice: 'mandate',
    decided_by: `nightly v1 sha256:${approved?.sha256.slice(0, 12)}`,
  });
  expect(await first(push, { origin: 'subagent' })).toBe('allowed');
  expect(await first(push)).toBe('waiting');

  const parallel = begin({ run: 'two' });
  const answers = await Promise.all([1, 2, 3, 4].map(() => parallel.call(push)));
  const allowed = answers.filter(({ state }) => state === 'allowed');
  expect(allowed).toHaveLength(2);
  for (const { call_id } of allowed) {
    await app.agent().claim(call_id, ...push);
    await app.agent().report(call_id, 'ok');
  }
  await restart();
  expect([await night({ run: 'two' })(push), await night()(push)]).toEqual(['waiting', 'allowed']);
});

it('gives the count back for a call that does not run, and needs nobody at the desk', async () => {
  const { app, begin, name } = await shippingJob([push]);
  await name({ [PUSH]: 1 });
  app.service.founder.disconnect();
  const { call } = begin();
  await app.agent().withdraw((await call(push)).call_id);
  expect(await call(push)).toMatchObject({ state: 'allowed' });
  expect(await call(push)).toMatchObject({ code: 'needs_human' });
});

it('covers a call only if it names all that the call does, as often as the call does it', async () => {
  const twice = shell('git push origin main && git push origin main');
  const others = [
    'git push --force origin main',
    'git push origin next',
    'git push origin main && npm publish',
  ].map(shell);
  const { name, night } = await shippingJob([push, twice, ...others, mail('ann@example.com')]);
  await name({ [PUSH]: 1, 'Gmail.SendEmail ann@example.com': 1 });
  const call = night();
  const mails = [
    mail('eve@example.com'),
    mail('ann@example.com', { bcc: ['eve@example.com'] }),
    mail('eve@example.com', { repo: 'ann@example.com' }),
  ];
  for (const step of [twice, ...others, ...mails])
    expect(await call(step), JSON.stringify(step)).toBe('waiting');
  expect([await call(push), await call(mail('ann@example.com', { body: 'News' }))]).toEqual([
    'allowed',
    'allowed',
  ]);
});

it("yields to money limits, a halt, a denial, the founder's own rule and `unattended: deny`", async () => {
  const limited = { limits: { per_call: 50, per_day: 70 }, over_limit: 'card' };
  const { app, name, night, setPolicy, status } = await shippingJob([push, refund(1)], policyWith(limited));
  await name({ [PUSH]: 9, 'Stripe.CreateRefund': 9 });
  const call = night();
  const amounts = [await call(refund(60)), await call(refund(40)), await call(refund(39))];
  expect(amounts).toEqual(['waiting', 'allowed', 'waiting']);

  await setPolicy(policyWith({ safeguards: { publishes: 'deny' } }));
  expect(await call(push)).toBe('safeguard');
  await setPolicy(policyWith({}, { effect_rules: [{ card: 'run', program: 'git push' }] }));
  expect(await call(push)).toBe('waiting');
  await setPolicy(policyWith({ unattended: 'deny' }));
  expect(await call(push)).toBe('needs_human');
  expect((await status()).terms?.ships.flatMap(({ warnings }) => warnings).join()).toMatch(
    /no limit.*still refused/,
  );
  await setPolicy(policyWith());
  await app.invoke('halt', {});
  expect(await call(push)).toBe('halted');
});

it('applies only while enforced, never to a scoped chat, and comes into force only on a card', async () => {
  const { app, begin, name, night, workdir } = await shippingJob([push]);
  await name({ [PUSH]: 5 }, { observe: true });
  expect(await night()(push)).toBe('waiting');
  expect((await app.agent().slash('mandate enforce nightly')).output).toContain('Not done yet');
  await app.answer(true);

  await app.invoke('mandate.configure', { interactive_violation: 'block' });
  await app.invoke('mandate.scope', { job, session: 'chat' });
  expect(await app.agent().call(...push, { session_id: 'chat', cwd: workdir })).toMatchObject({
    state: 'waiting',
  });
  await app.answer(false);

  const { call_id, state } = await begin().call(push);
  expect(state).toBe('allowed');
  await app.invoke('mandate.amend', { job, ships: [{ name: PUSH, perRun: 0 }] });
  expect((await app.agent().claim(call_id, ...push)).status).not.toBe(200);
});

it('names ships from the command line on a card that shows them, and keeps them in the next proposal', async () => {
  const { app, night, status } = await shippingJob([push]);
  const slash = async (line: string) => (await app.agent().slash(`mandate ${line}`)).output;
  expect(await slash('approve nightly --ship "git push origin/man"')).toContain(`"${PUSH}"`);
  expect(await slash(`approve nightly --ship "${PUSH}=1.5"`)).toContain('0 to 1000 times');
  await slash(`approve nightly --ship "${PUSH}=2"`);
  expect(app.core.cards.list()).toMatchObject([
    { lines: expect.arrayContaining([`Without a card, twice a run: ${PUSH}`]) },
  ]);
  await app.answer(true);
  await night()(['read_file', { path: 'issues/1.md' }]);
  await app.invoke('mandate.propose', { job });
  expect((await status()).shown?.text).toContain(`ships:\n  "${PUSH}": { per_run: 2, kinds: [publishes] }\n`);
  expect(await slash('ships nightly')).toMatch(/origin\/main +twice a run +seen once in 1 run/);
});

it('says when a ship leaves the sandbox, and does not cover code that passes only because it is confined', async () => {
  needs('linux');
  const deploy = shell('terraform apply -auto-approve');
  const { app, name, night, status } = await shippingJob([push, deploy]);
  const ships = (await status()).terms?.ships.map(({ name }) => ({ name, perRun: 5 }));
  const { warnings } = await app.invoke('mandate.previewApproval', { job, confine: true, ships });
  expect(warnings).toContainEqual(expect.stringMatching(/^terraform apply.*will run unconfined/));
  await name({}, { confine: true, ships });
  const call = night();
  expect(await call(deploy, { can_confine: true })).toBe('allowed');
  expect((await app.receipts())[0]).toMatchObject({ leaves_sandbox: true, approver: { choice: 'mandate' } });
  expect(await call(shell('while true; do git push origin main; done'), { can_confine: true })).not.toBe(
    'allowed',
  );
  expect(await call(shell(`git push origin main; python3 -c 'print(1)'`), { can_confine: true })).toBe(
    'waiting',
  );
});
