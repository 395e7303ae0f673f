import { expect, test } from 'vitest';
import { analyse } from '../../engine/effects/analyse.ts';
import { agentAt } from '../../test/support/agent.ts';
import { hostsIn } from '../../test/support/hosts.ts';
import { scratch } from '../../test/support/scratch.ts';
import { startService } from '../../test/support/service.ts';
import { realDisk } from '../system/disk.ts';

const hosts = hostsIn();

test.each([
  [undefined, 'Bash', 'terminal', 'shell'],
  [undefined, 'terminal', 'terminal', 'shell'],
  [undefined, 'mcp__shop__run', 'mcp__shop__run', 'unknown'],
  ['claude-code', 'Bash', 'terminal', 'shell'],
  ['claude-code', 'hermes_approval', 'hermes_approval', 'unknown'],
  ['hermes', 'hermes_approval', 'hermes_approval', 'prompt'],
  ['hermes', 'Bash', 'Bash', 'unknown'],
  ['hermes', 'my.tool', 'my.tool', 'unknown'],
])('from a badge of the host %s, %s is %s and of the kind %s', (host, name, tool, kind) =>
  expect(hosts.adapt(host, name, { command: 'ls' })).toMatchObject({ tool, action: { kind } }),
);

test('a badge of a host with no adapter is denied', () => {
  expect(hosts.adapt('later', 'terminal', { command: 'ls' })).toMatchObject({ code: 'gate_error' });
});

// Mandates are learned from records too, and must then allow the same calls when they are made.
test.each(hosts.adapters.flatMap(({ name, toolNames }) => [...toolNames.keys()].map((tool) => [name, tool])))(
  "the record of %s's %s is judged as the call was",
  (host, name) => {
    const disk = realDisk({ HOME: scratch({ 'a.md': '' }) });
    const given = { command: 'cd /; ls', path: 'a.md', pattern: '*.md', url: 'https://a.test/b' };
    const call = hosts.adapt(host, name, name === 'WebFetch' ? { url: given.url } : given);
    const [live, recorded] = [call.action, hosts.actionOf(call.tool, call.input)].map((action) => {
      const { files, contacts, identity, unanalysable, endsIn } = analyse(
        { ...call, action },
        { disk, folders: [disk.home] },
      );
      const hostsReached = new Set(contacts.map((contact) => contact.host));
      const touched = files.map((file) => (file.access === 'list' ? file.path : file));
      return {
        touched,
        hostsReached,
        identity,
        unanalysable,
        endsIn,
        isHarmless: Boolean(action.isHarmless),
      };
    });
    expect(live).toEqual(recorded);
  },
);

test("at the gate, a badge's host chooses the adapter, and a badge that names none may use either's tools", async () => {
  const app = await startService();
  const named = agentAt(app.url, app.core.badges.issue('named', { host: 'hermes' }));
  for (const agent of [app.agent(), named]) {
    for (const tool of ['Bash', 'terminal']) await agent.call(tool, { command: 'ls' });
  }
  const receipts = (await app.receipts()).map(({ profile, tool }) => `${profile} ${tool}`);
  expect(receipts.reverse()).toEqual([
    'default terminal',
    'default terminal',
    'named Bash',
    'named terminal',
  ]);
});

test('at the gate, a dotted tool skips self-protection only inside a wrapper that sends it to a server', async () => {
  const app = await startService();
  const input = { path: `${app.home}/policy.yaml` };
  expect((await app.agent().call('files.write', input)).code).toBe('protected');
  expect((await app.agent().call('arcade_execute', { tool: 'Files.Write', input })).code).toBe(
    'unknown_role',
  );
});
