import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { needs } from '../../../test/support/needs.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { editConfig, readConfig } from './config.ts';
import { hermesRoot, listProfiles, profileAt } from './home.ts';
import { installInProfile, uninstallFromProfile } from './install.ts';
import { pluginState } from './plugin-files.ts';

const OPTIONS = { badge: 'secret', app: { dataFolder: '/data' }, tools: [] };
const CONFIG =
  '# My Hermes\nmodel:   "x"  # odd spacing\nplugins:\n  enabled:\n  - other # keep\n  disabled: [countersign]\n' +
  'timeouts:\n  tools:\n    sequential_call: 420 # default\n    concurrent_batch: 2000\n';

const profileWith = (files: Record<string, string>) => profileAt(scratch(files), 'default');
const configText = ({ home }: { home: string }) => fs.readFileSync(join(home, 'config.yaml'), 'utf8');

const snapshot = (folder: string) =>
  (fs.readdirSync(folder, { recursive: true }) as string[]).sort().map((name) => {
    const stats = fs.statSync(join(folder, name));
    return [name, stats.mode, stats.isFile() && fs.readFileSync(join(folder, name), 'hex')];
  });

test('enables the plugin with no deadline to load, raises only short timeouts, keeps comments, and keeps the badge private', () => {
  needs('posix');
  const profile = profileWith({ 'config.yaml': CONFIG });
  installInProfile(profile, OPTIONS);
  expect(configText(profile)).toBe(
    CONFIG.replace('# keep\n', '# keep\n  - countersign\n')
      .replace('[countersign]', '[]\n  load_timeout_seconds: 0')
      .replace('420', '900') +
      'security:\n  approval:\n    transport: countersign\n    transport_fallback: builtin\n',
  );
  expect(fs.statSync(join(profile.home, 'countersign/badge.json')).mode & 0o777).toBe(0o600);
  expect(fs.readFileSync(join(profile.home, 'countersign/config.original.yaml'), 'utf8')).toBe(CONFIG);
  expect(fs.readdirSync(join(profile.home, 'plugins/countersign'))).not.toContain('tests');
});

test.each<[string, Record<string, string>]>([
  ['no config', {}],
  ['comments and another plugin', { 'config.yaml': CONFIG, 'plugins/other/__init__.py': '' }],
  ['a BOM, CRLF and no last newline', { 'config.yaml': '\ufeffa: 1\r\nb: 2' }],
])('uninstalling leaves a Hermes with %s byte for byte as it was', (_, files) => {
  const profile = profileWith(files);
  const before = snapshot(profile.home);
  installInProfile(profile, OPTIONS);
  installInProfile(profile, { ...OPTIONS, badge: 'rotated' });
  expect(readConfig(profile)).toMatchObject({
    plugins: { enabled: expect.arrayContaining(['countersign']) },
  });
  uninstallFromProfile(profile);
  expect(snapshot(profile.home)).toEqual(before);
});

test('uninstalling keeps what the founder changed since, also after a second install', () => {
  const profile = profileWith({ 'config.yaml': 'model: x # mine\n' });
  installInProfile(profile, OPTIONS);
  editConfig(profile, [
    [
      ['plugins', 'enabled'],
      ['countersign', 'later'],
    ],
    [['timeouts', 'tools', 'concurrent_batch'], 1200],
  ]);
  installInProfile(profile, OPTIONS);
  uninstallFromProfile(profile);
  expect(configText(profile)).toBe(
    'model: x # mine\nplugins:\n  enabled:\n    - later\ntimeouts:\n  tools:\n    concurrent_batch: 1200\n',
  );
});

test('a broken config is named with its line, and nothing is written', () => {
  const profile = profileWith({ 'config.yaml': 'a: 1\n\tb: 2\n' });
  const before = snapshot(profile.home);
  expect(() => installInProfile(profile, OPTIONS)).toThrow(/config\.yaml: line \d/);
  expect(snapshot(profile.home)).toEqual(before);
});

test('a config that is a link stays one', () => {
  const profile = profileWith({ 'dotfiles/hermes.yaml': 'a: 1\n' });
  fs.symlinkSync('dotfiles/hermes.yaml', join(profile.home, 'config.yaml'));
  installInProfile(profile, OPTIONS);
  expect(fs.readFileSync(join(profile.home, 'dotfiles/hermes.yaml'), 'utf8')).toContain('countersign');
});

test.each([
  ['config.yaml', 'notes.json'],
  ['plugins', ''],
  ['countersign', ''],
  ['countersign/tools.json', 'notes.json'],
  ['countersign/backups', ''],
])('a link at %s does not lead the installer out of the profile', (name, target) => {
  const [profile, elsewhere] = [profileWith({}), scratch({ 'notes.json': '{}', 'countersign/keep': '' })];
  fs.mkdirSync(dirname(join(profile.home, name)), { recursive: true });
  fs.symlinkSync(join(elsewhere, target), join(profile.home, name));
  const before = snapshot(elsewhere);
  expect(() => installInProfile(profile, OPTIONS)).toThrow('is a link');
  expect(() => uninstallFromProfile(profile)).toThrow('is a link');
  expect(snapshot(elsewhere)).toEqual(before);
});

test('a config that is a pipe is refused, not waited on', () => {
  needs('posix');
  const profile = profileWith({});
  execFileSync('mkfifo', [join(profile.home, 'config.yaml')]);
  expect(() => readConfig(profile)).toThrow('not an ordinary file');
});

test.each(['gate.py', 'extra.py'])(
  'a plugin with a different %s is outdated until installed again',
  (name) => {
    const profile = profileWith({});
    installInProfile(profile, OPTIONS);
    fs.writeFileSync(join(profile.home, 'plugins/countersign', name), '');
    expect(pluginState(profile)).toBe('outdated');
    installInProfile(profile, OPTIONS);
    expect(pluginState(profile)).toBe('current');
  },
);

test("finds every profile from any profile's HERMES_HOME", () => {
  const root = scratch({ 'profiles/cio/SOUL.md': '', 'profiles/Not A Profile/x': '', 'profiles/file': '' });
  const found = listProfiles(hermesRoot({ HOME: root, HERMES_HOME: join(root, 'profiles/cio') }));
  expect(found).toEqual([
    { name: 'default', home: root },
    { name: 'cio', home: join(root, 'profiles/cio') },
  ]);
  expect(() => profileAt(root, '../x')).toThrow('cannot be a Hermes profile');
});
