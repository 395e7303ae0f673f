import { expect, it } from 'vitest';
import { CONFINED_ROLE } from '../../../test/support/confined.ts';
import { needs } from '../../../test/support/needs.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { startService } from '../../../test/support/service.ts';
import { starterPolicy } from './starter-policy.ts';

it('switches a role without YAML, and shows the way back as a loosening', async () => {
  const app = await startService({ policy: starterPolicy() });
  const edit = (confine: boolean) =>
    app.invoke('safeguards.edit', { changes: [{ kind: 'confine', role: 'assistant', confine }] });
  const { text } = await edit(true);
  expect(text).toBe(CONFINED_ROLE);
  expect(await app.invoke('policy.preview', { text })).toMatchObject({ confinement: [{ loosens: false }] });
  await app.invoke('policy.save', { text });
  expect((await edit(false)).text).toBe(starterPolicy());
  expect(await app.invoke('policy.preview', { text: starterPolicy() })).toMatchObject({
    confinement: [{ loosens: true, text: expect.stringContaining('role assistant') }],
  });
});

it('counts it as a loosening when a profile is given a role that is not confined', async () => {
  const roles = { held: { confine: true }, free: {} };
  const app = await startService({ policy: { profile_roles: { default: 'held' }, roles } });
  const text = JSON.stringify({ profile_roles: { default: 'free' }, roles });
  expect(await app.invoke('policy.preview', { text })).toMatchObject({
    confinement: [{ loosens: true, text: expect.stringContaining('profile default') }],
  });
});

it('explains which calls of a confined role are confined', async () => {
  needs('linux');
  const app = await startService({ policy: CONFINED_ROLE });
  const explain = (tool: string, input: Record<string, string>) =>
    app.invoke('policy.explain', { tool, input });
  expect(await explain('terminal', { command: 'ls' })).toMatchObject({ verdict: 'allow', confined: 'role' });
  expect(await explain('execute_code', { code: '1' })).toMatchObject({
    confined: null,
    confinement: expect.stringContaining('not be confined'),
  });
  expect(await explain('terminal', { command: 'terraform apply' })).toMatchObject({
    confined: null,
    warnings: [expect.stringContaining('unconfined')],
  });
});

it('says that commands are denied, and what to install, where the machine cannot confine', async () => {
  needs('linux');
  const app = await startService({ policy: CONFINED_ROLE, env: { PATH: scratch() } });
  expect(await app.invoke('policy.explain', { input: { command: 'ls' } })).toMatchObject({
    verdict: 'deny',
    reason: expect.stringContaining('Install bubblewrap'),
  });
  expect((await app.agent().slash('status')).output).toMatch(
    /COMMANDS DENIED[^]*Role assistant must be.*Install/,
  );
});

it('does not call a role confined while its host does not offer that, also after a restart', async () => {
  needs('linux');
  const app = await startService({ policy: CONFINED_ROLE, profiles: ['default', 'other'] });
  const ask = (profile: string, can_confine: boolean) =>
    app.agent(profile).call('terminal', { command: 'ls' }, { can_confine });
  const obstacle = async () => (await app.invoke('status', {})).roles[0]?.confinement?.obstacle;
  await ask('other', false);
  expect(await obstacle()).toBeUndefined();
  expect(await app.invoke('status.gaps', {})).toContainEqual(
    expect.stringMatching(/^Profile other must.*update it/),
  );
  await ask('default', false);
  await app.restart();
  expect(await obstacle()).toContain('did not offer');
  await ask('default', true);
  expect(await obstacle()).toBeUndefined();
});
