import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { specFrom, templateText } from '../../../../test/support/company.ts';
import { scratch } from '../../../../test/support/scratch.ts';
import { startService } from '../../../../test/support/service.ts';
import { readConfig } from '../config.ts';
import { profileAt } from '../home.ts';
import { hermesHost } from '../host.ts';
import { inheritModel, writeSoul } from './role-profile.ts';

const [SUPPORT, SHOP] = ['shirt-shop-support', templateText('shirt-shop')];

test('a SOUL.md that is a link is followed only to another Markdown file', () => {
  const root = scratch({ 'mine.md': '', startup: '', 'profiles/aide/config.yaml': '' });
  const [main, aide] = [profileAt(root, 'default'), profileAt(root, 'aide')];
  symlinkSync(join(root, 'mine.md'), join(main.home, 'SOUL.md'));
  symlinkSync(join(root, 'startup'), join(aide.home, 'SOUL.md'));
  writeSoul(main, 'Be brief.', false);
  expect(() => writeSoul(aide, 'Be brief.', false)).toThrow('is a link');
  expect(readFileSync(join(root, 'mine.md'), 'utf8')).toContain('Be brief.');
  expect(readFileSync(join(root, 'startup'), 'utf8')).toBe('');
});

test("a role gets the lead's model and its keys, and no other secret", () => {
  const root = scratch({
    'config.yaml':
      'model: {default: big, api_key: "${MY_PROXY}"}\nterminal: {backend: docker, timeout: 9}\nmcp_servers: {arcade: {url: x}}\n',
    '.env':
      'export OPENROUTER_API_KEY="a"\nMY_PROXY=b\nANTHROPIC_API_KEY=lead\nARCADE_API_KEY=c\nTELEGRAM_BOT_TOKEN=d\n# OPENAI_API_KEY=e\n',
    'profiles/aide/config.yaml': 'terminal: {backend: ssh}\n',
    'profiles/aide/.env': 'ANTHROPIC_API_KEY=own',
  });
  const aide = profileAt(root, 'aide');
  for (let time = 0; time < 2; time++) inheritModel(profileAt(root, 'default'), aide);
  expect(readConfig(aide)).toEqual({
    model: { default: 'big', api_key: '${MY_PROXY}' },
    terminal: { backend: 'ssh', timeout: 9 },
  });
  expect(readFileSync(join(aide.home, '.env'), 'utf8')).toBe(
    'ANTHROPIC_API_KEY=own\nexport OPENROUTER_API_KEY="a"\nMY_PROXY=b\n',
  );
});

test("subagents are routed where Hermes can, beside the founder's own routes", async () => {
  const root = scratch({
    'config.yaml':
      'plugins: {enabled: [advanced-delegation]}\ndelegation: {backends: {profile_routes: {profiles: [{name: mine}]}}}\n',
  });
  const { core } = await startService({ env: { HERMES_HOME: root } });
  for (let time = 0; time < 2; time++)
    await hermesHost(core)
      .companies.steps(specFrom(SHOP))
      .find(({ title }) => title.startsWith('Route'))
      ?.run();
  const profiles = ['mine', SUPPORT, 'shirt-shop-marketing'].map((name) => ({ name }));
  expect(readConfig(profileAt(root, 'default'))).toMatchObject({
    delegation: { backend: 'profile_routes', backends: { profile_routes: { profiles } } },
  });
});
