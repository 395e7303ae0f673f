import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../../../test/support/scratch.ts';
import { editConfig } from './config.ts';
import { coverageOf, gapLines, stateSentence } from './coverage.ts';
import { profileAt, type HermesProfile } from './home.ts';
import { installInProfile } from './install.ts';

const APP = { dataFolder: '/data', holderOf: (badge: string) => (badge === 'good' ? 'default' : undefined) };

function installed(files: Record<string, string> = {}, badge = 'good', dataFolder = '/data') {
  const profile = profileAt(scratch({ 'config.yaml': 'approvals: {mode: manual}\n', ...files }), 'default');
  installInProfile(profile, { badge, app: { dataFolder }, tools: [] });
  return profile;
}

const write = (name: string, text: string) => (profile: HermesProfile) =>
  fs.writeFileSync(join(profile.home, name), text);
const remove = (name: string) => (profile: HermesProfile) =>
  fs.rmSync(join(profile.home, name), { recursive: true });
const set = (key: string, value) => (profile: HermesProfile) =>
  editConfig(profile, [[key.split('.'), value]]);

test('a freshly installed profile is governed and has no gaps', () => {
  const profile = installed({ '.env': '# ARCADE_API_KEY=old\nARCADE_API_KEY=\nHERMES_YOLO_MODE=0\n' });
  expect(coverageOf(profile, APP)).toMatchObject({ state: 'governed', installHelps: false, gaps: [] });
});

test.each([
  ['ungoverned', 'not installed', true, remove('plugins')],
  ['ungoverned', 'damaged', true, remove('plugins/countersign/plugin.yaml')],
  ['ungoverned', 'plugins.enabled', true, set('plugins.enabled', [])],
  ['ungoverned', 'plugins.disabled', true, set('plugins.disabled', ['countersign'])],
  ['ungoverned', 'plugins.isolation', false, set('plugins.isolation', 'host')],
  ['ungoverned', 'HERMES_SAFE_MODE', false, write('.env', 'export HERMES_SAFE_MODE="1"\r\n')],
  ['ungoverned', 'config.yaml: line', false, write('config.yaml', 'a: [')],
  ['blocked', 'no badge', true, write('countersign/badge.json', '{')],
  ['blocked', "copy of cio's", true, write('countersign/badge.json', '{"badge": "good", "profile": "cio"}')],
  ['outdated', 'differs', true, write('plugins/countersign/gate.py', '')],
])('is %s when: %s', (state, cause, installHelps, change) => {
  const profile = installed();
  change(profile);
  expect(coverageOf(profile, APP)).toMatchObject({
    state,
    installHelps,
    cause: expect.stringContaining(cause),
  });
});

test("a revoked badge blocks, and another app's badge is not ours to judge", () => {
  expect(coverageOf(installed({}, 'revoked'), APP).state).toBe('blocked');
  expect(coverageOf(installed({}, 'theirs', '/other'), APP).state).toBe('elsewhere');
});

test.each([
  ['approvals.mode is off', { 'config.yaml': 'approvals:\n  mode: off\n' }],
  ['approvals.mode is false', { 'config.yaml': 'approvals:\n  mode: false\n' }],
  ['approvals.mode is smart', { 'config.yaml': '' }],
  ['cron_mode is approve', { 'config.yaml': 'approvals: {mode: manual, cron_mode: Approve}' }],
  [
    'subagent_auto',
    { 'config.yaml': 'approvals: {mode: manual}\ndelegation: {subagent_auto_approve: true}' },
  ],
  ['HERMES_YOLO_MODE', { '.env': 'HERMES_YOLO_MODE=true' }],
  ['ARCADE_API_KEY is still', { '.env': "ARCADE_API_KEY = 'arc_secret'" }],
  [
    '"backup" runs the script b.sh',
    { 'cron/jobs.json': '{"jobs": [3, {"id": "1", "name": "backup", "script": "b.sh"}, {"id": "2"}]}' },
  ],
  [
    '"watch" runs the monitor script w.py',
    {
      'cron/jobs.json':
        '{"jobs": [{"id": "watch", "script": null, "monitor_script": "w.py", "monitor_url": null}]}',
    },
  ],
  [
    '"watch" fetches a monitor URL',
    { 'cron/jobs.json': '{"jobs": [{"id": "watch", "monitor_url": "https://example.com/?key=arc_secret"}]}' },
  ],
])('names the gap: %s', (gap, files) => {
  const { gaps } = coverageOf(installed(files), APP);
  expect(gaps).toEqual([expect.stringContaining(gap)]);
  expect(gaps.join()).not.toContain('arc_secret');
});

test('a later Hermes also has connectors, and a deadline for loading plugins', () => {
  const profile = installed();
  const gaps = () => coverageOf(profile, APP, { release: 'later' }).gaps;
  expect(gaps()).toEqual([expect.stringContaining('connectors are on')]);
  set('tools.connectors.enabled', false)(profile);
  set('plugins.load_timeout_seconds', 10)(profile);
  expect(gaps()).toEqual([expect.stringContaining('load_timeout_seconds is not 0')]);
  expect(coverageOf(profile, APP, { release: '0.19' }).gaps).toEqual([]);
});

test('profiles with the same gap share a line', () => {
  const profiles = ['a', 'b'].map((name) => coverageOf({ name, home: scratch() }, APP));
  expect(gapLines(profiles, (profile) => [stateSentence(profile)])).toEqual([
    'a, b: Not governed, because the plugin is not installed.',
  ]);
});

test('a file that cannot be reached is not taken for one that is absent', () => {
  const profile = installed();
  fs.symlinkSync('.env', join(profile.home, '.env'));
  expect(coverageOf(profile, APP)).toMatchObject({
    state: 'ungoverned',
    cause: expect.stringContaining('.env'),
  });
});
