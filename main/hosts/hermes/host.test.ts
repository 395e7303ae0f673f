import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { MINUTE, SECOND } from '../../../engine/durations.ts';
import { fakeClock } from '../../../test/support/clock.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { startService } from '../../../test/support/service.ts';
import { profileAt } from './home.ts';
import { installInProfile, readBadgeFile } from './install.ts';

const CLI = { kind: 'cli' } as const;

async function startWithHermes(profiles: string[] = []) {
  const root = scratch({ 'config.yaml': '# mine\n', 'profiles/cio/config.yaml': '' });
  const app = await startService({ profiles, env: { HERMES_HOME: root } });
  const states = async () => (await app.invoke('hermes.status', {})).profiles.map(({ state }) => state);
  return { app, root, states, cio: profileAt(root, 'cio') };
}

test('from the command line, installing and uninstalling wait for the founder, and updating does not', async () => {
  const { app, root, states, cio } = await startWithHermes();
  expect(await app.service.request('hermes.install', {}, CLI)).toMatchObject({ state: 'waiting' });
  expect(await app.invoke('status.gaps', {})).toContain(
    'default, cio: Not governed, because the plugin is not installed.',
  );
  await app.answer(true);
  await expect.poll(states).toEqual(['governed', 'governed']);

  const badge = readBadgeFile(cio)!.badge;
  fs.writeFileSync(join(cio.home, 'plugins/countersign/gate.py'), '');
  expect(await states()).toEqual(['governed', 'outdated']);
  expect(await app.service.request('hermes.install', {}, CLI)).toMatchObject({ state: 'done' });
  expect([await states(), readBadgeFile(cio)!.badge]).toEqual([['governed', 'governed'], badge]);
  expect(app.core.badges.holderOf(badge).host).toBe('hermes');

  const asked = await app.service.request('hermes.uninstall', {}, { kind: 'badge', profile: 'cio' });
  expect([asked.state, await states()]).toEqual(['waiting', ['governed', 'governed']]);
  await app.answer(true);
  await expect.poll(() => app.core.badges.list()).toEqual([]);
  expect(fs.readFileSync(join(root, 'config.yaml'), 'utf8')).toBe('# mine\n');
});

test('held badges install only in their own profile, never over another gate, and never for an agent', async () => {
  const { app, states, cio } = await startWithHermes(['default', 'cio']);
  const install = (badges: object, caller = CLI) =>
    app.service.request('hermes.installWithBadges', { badges }, caller);
  await expect(install({ cio: app.badges.default })).rejects.toThrow('belongs to default');
  await expect(install({ cio: 'made-up' })).rejects.toThrow('was not issued');
  await expect(install({ coi: app.badges.cio })).rejects.toThrow('no profile "coi"');
  await expect(install(app.badges, { kind: 'badge', profile: 'cio' })).rejects.toThrow('not open to agents');
  installInProfile(cio, { badge: 'theirs', app: { dataFolder: scratch() }, tools: [] });
  await expect(install(app.badges)).rejects.toThrow('already asks');
  expect(await states()).toEqual(['ungoverned', 'elsewhere']);
  await install({ default: app.badges.default });
  expect(await states()).toEqual(['governed', 'elsewhere']);
  app.core.badges.setRemote('default', true);
  await expect(install({ default: app.badges.default })).rejects.toThrow('on another machine');
});

test.each(['countersign/badge.json', 'config.yaml'])(
  'a profile whose %s cannot be read is named, and the others are served',
  async (name) => {
    const { app, root, cio } = await startWithHermes();
    await app.invoke('hermes.install', {});
    fs.rmSync(join(cio.home, name));
    fs.mkdirSync(join(cio.home, name));
    const naming = { message: expect.stringContaining('The profile cio is skipped') };

    expect(await app.invoke('hermes.restart', {})).toMatchObject({ ...naming, ok: false });
    expect(await app.invoke('hermes.uninstall', {})).toMatchObject({ ...naming, profiles: ['default'] });
    expect(fs.readFileSync(join(root, 'config.yaml'), 'utf8')).toBe('# mine\n');
    expect(app.core.badges.list()).toMatchObject([{ profile: 'cio' }]);
    await expect(app.invoke('hermes.uninstall', {})).rejects.toMatchObject(naming);
  },
);

test('an agent cannot install, and is told only of its own profile', async () => {
  const { app } = await startWithHermes();
  const ask = (name: string) => app.service.request(name, {}, { kind: 'badge', profile: 'cio' });
  await expect(ask('hermes.install')).rejects.toThrow('not open to agents');
  expect(await ask('hermes.status')).toMatchObject({ output: { profiles: [{ name: 'cio' }] } });
  const gaps = JSON.stringify(await ask('status.gaps'));
  expect(gaps).toMatch(/cio: Not governed.*1 other profile has gaps/);
  expect(gaps).not.toContain('default');
});

test('an update that needs no card issues no badge, even for one that is revoked meanwhile', async () => {
  const { app } = await startWithHermes();
  await app.invoke('hermes.install', {});
  const updating = app.service.request('hermes.install', {}, CLI);
  app.core.badges.revoke('cio');
  await updating;
  expect(app.core.badges.list()).toMatchObject([{ profile: 'default' }]);
});

test("a folder that only claims to be this app's profile is neither written to nor believed", async () => {
  const { app, cio } = await startWithHermes();
  installInProfile(cio, { badge: 'made-up', app: { dataFolder: app.home }, tools: [] });
  fs.writeFileSync(join(cio.home, 'countersign/unreachable.jsonl'), '{"tool":"terminal"}');
  await app.restart();
  expect(JSON.parse(fs.readFileSync(join(cio.home, 'countersign/tools.json'), 'utf8'))).toEqual({
    tools: [],
  });
  expect(await app.receipts()).toEqual([]);
});

test('a broken config, or a namesake on a server, stops the install before any badge is issued', async () => {
  const { app, cio } = await startWithHermes();
  fs.writeFileSync(join(cio.home, 'config.yaml'), 'a: [');
  await expect(app.invoke('hermes.install', {})).rejects.toThrow('config.yaml: line 1');
  expect(app.core.badges.list()).toEqual([]);

  const remote = app.core.badges.issue('default', { remote: true });
  await expect(app.invoke('hermes.install', { profiles: ['default'] })).rejects.toThrow('another machine');
  expect(app.core.badges.holderOf(remote)).toBeDefined();
});

test('installed profiles get the new list when the tools change', async () => {
  const { app, root, cio } = await startWithHermes();
  await app.invoke('hermes.install', { profiles: ['cio'] });
  const tools = [{ name: 'new_tool', description: 'New.', parameters: {} }];
  vi.spyOn(app.core.gate, 'listTools').mockReturnValue(tools);
  app.core.toolsChanged();
  expect(JSON.parse(fs.readFileSync(join(cio.home, 'countersign/tools.json'), 'utf8'))).toEqual({ tools });
  expect(fs.existsSync(join(root, 'countersign'))).toBe(false);
});

test('calls blocked while the app was down get receipts and one notice when it starts', async () => {
  const { app, cio } = await startWithHermes();
  await app.invoke('hermes.install', {});
  const lines = [
    '{"tool":"terminal","blocked_at":86400}',
    '{"tool":"pat',
    '{"tool":"patch","blocked_at":1e99}',
  ];
  await app.restart(() =>
    fs.writeFileSync(join(cio.home, 'countersign/unreachable.jsonl'), lines.join('\n')),
  );
  const notices: string[] = [];
  app.core.events.subscribe(
    (event) => event.type === 'notice' && notices.push(`${event.title}. ${event.body}`),
  );
  await expect
    .poll(() => notices, { timeout: 30_000 })
    .toEqual(['2 calls were blocked while Countersign was unreachable. From cio.']);

  await app.restart();
  expect(await app.receipts()).toMatchObject([
    { profile: 'cio', tool: 'patch', decision: 'denied', code: 'unreachable' },
    { tool: 'terminal', reason: expect.stringContaining('1970-01-02T00:00:00Z') },
  ]);
});

test('further blocked calls wait ten minutes for their notice, and share it', async () => {
  const clock = fakeClock();
  const app = await startService({ clock });
  const titles: string[] = [];
  app.core.events.subscribe((event) => event.type === 'notice' && titles.push(event.title.slice(0, 6)));
  const report = () => app.core.noteActivity({ kind: 'unreachable', profile: 'default', at: clock.now() });
  report();
  await clock.advance(SECOND);
  report();
  await clock.advance(9 * MINUTE);
  report();
  expect(titles).toEqual(['1 call']);
  await clock.advance(MINUTE);
  expect(titles).toEqual(['1 call', '2 call']);
});
