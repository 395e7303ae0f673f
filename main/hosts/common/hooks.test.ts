// Each host's payloads, sent to the route that its hook uses. The calls are only judged.
import { join } from 'node:path';
import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { scratch } from '../../../test/support/scratch.ts';
import { startService } from '../../../test/support/service.ts';
import { launchOf } from '../../system/launch.ts';
import { bundledPath } from '../../system/paths.ts';
import { HOOK_VARIABLES } from '../../protocol/hooks.ts';

async function start() {
  const HOME = scratch({
    'shop/.git/HEAD': '',
    'shop/a.txt': '',
    '.ssh/id_rsa': '',
    '.gemini/settings.json': '{}',
  });
  const policy = { safeguards: { reads_credentials: 'deny' } };
  const app = await startService({ policy, env: { HOME, COUNTERSIGN_HOME: join(HOME, 'data') } });
  const send = (host: string, payload: object) =>
    app.agent().send('POST', `/v1/hooks/${host}`, { payload, variables: { HOME, PATH: process.env.PATH } });
  async function judge(host: string, tool_name: string, input: object, more = {}) {
    const tool_input = JSON.parse(JSON.stringify(input).replaceAll('<home>', HOME));
    await send(host, { session_id: 's', cwd: join(HOME, 'shop'), tool_name, tool_input, ...more });
    const [{ tool, code }] = await app.receipts();
    return `${tool} ${code ?? 'passes'}`;
  }
  return { app, HOME, send, judge };
}

const patch = (line: string) => `*** Begin Patch\n${line}\n*** End Patch`;

test("each host's tools are judged under the policy's names", async () => {
  const { judge } = await start();
  const cases: [string, string, object, string][] = [
    ['codex', 'Bash', { command: 'cat ~/.ssh/id_rsa' }, 'terminal safeguard'],
    ['codex', 'Bash', { command: ['ls'] }, 'Bash invalid_input'],
    ['codex', 'apply_patch', { command: patch('*** Update File: a.txt') }, 'patch passes'],
    [
      'codex',
      'apply_patch',
      { command: patch('*** Add File: b\n \t*** Delete File: <home>/.codex/config.toml') },
      'patch protected',
    ],
    [
      'codex',
      'apply_patch',
      { command: patch('*** Update File: a.txt\n*** Move to: .codex/hooks.json') },
      'patch protected',
    ],
    ['codex', 'view_image', { path: '<home>/.ssh/id_rsa' }, 'read_file safeguard'],
    ['codex', 'spawn_agent', { message: 'Look.' }, 'delegate_task passes'],
    ['gemini', 'run_shell_command', { command: 'cat id_rsa', dir_path: '../.ssh' }, 'terminal safeguard'],
    ['gemini', 'read_file', { file_path: '%2e%2e/%2Essh/id%255frsa' }, 'read_file safeguard'],
    ['gemini', 'read_file', { file_path: 'file://<home>/.ssh/id_\0rsa' }, 'read_file safeguard'],
    ['gemini', 'write_file', { file_path: '@.gemini/settings.json', content: '' }, 'write_file protected'],
    ['gemini', 'replace', { file_path: 'a.txt', old_string: 'a', new_string: 'b' }, 'patch passes'],
    ['gemini', 'grep_search', { pattern: 'csb_', dir_path: '../dat%61' }, 'search_files protected'],
    ['gemini', 'glob', { pattern: '**/*.md' }, 'search_files passes'],
    ['gemini', 'read_many_files', { include: ['a.txt', '../data/*'] }, 'search_files protected'],
    ['gemini', 'read_many_files', { include: ['a.txt', 'src/**/*.ts'] }, 'search_files passes'],
    [
      'gemini',
      'web_fetch',
      { prompt: 'Sum up https://example.com/a and https://example.org/b' },
      'web_extract passes',
    ],
    ['opencode', 'bash', { command: 'cat id_rsa', workdir: '<home>/.ssh' }, 'terminal safeguard'],
    ['opencode', 'edit', { filePath: 'opencode.json', oldString: 'a', newString: 'b' }, 'patch protected'],
    [
      'opencode',
      'apply_patch',
      { patchText: patch('*** Add File: .opencode/plugins/off.js') },
      'patch protected',
    ],
    ['opencode', 'grep', { pattern: 'csb_', path: '<home>' }, 'search_files protected'],
    ['opencode', 'webfetch', { url: 'https://example.com/' }, 'web_extract passes'],
    ['opencode', 'batch', { tool_calls: [] }, 'batch invalid_input'],
    ['opencode', 'countersign_relay', {}, 'mcp__unverified_countersign_relay passes'],
  ];
  for (const [host, tool, input, expected] of cases)
    expect([input, await judge(host, tool, input)]).toEqual([input, expected]);
});

test("no agent may take any host's hook away, and look-alikes pass", async () => {
  const { judge } = await start();
  const verdicts = async (commands: string[]) => {
    const found = {};
    for (const command of commands) found[command] = await judge('codex', 'Bash', { command });
    return new Set(Object.values(found)).size === 1 ? Object.values(found)[0] : found;
  };
  const guarded = [
    ...['rm -r ~/.codex', 'echo > ~/.codex/work.config.toml', 'echo > /etc/codex/requirements.toml'],
    ...[
      'codex exec --disable hooks go',
      'codex -c features.hooks=false',
      'codex --config=hooks.state={} exec',
    ],
    ...[
      'codex exec --ignore-user-config go',
      'CODEX_HOME=/tmp/x codex',
      'npx @openai/codex features disable hooks',
    ],
    ...['codex --enable unified_exec_tty', `python3 -c "open('.codex/config.toml','w')"`],
    ...['rm -r ~/.gemini/extensions', 'echo > .gemini/.env', 'gemini extensions disable countersign'],
    ...['GEMINI_CLI_HOME=/tmp/x gemini -p go', 'export GEMINI_CLI_SYSTEM_SETTINGS_PATH=/tmp/x'],
    ...['rm ~/.config/opencode/plugins/countersign.js', 'echo > ~/.config/opencode/opencode.jsonc'],
    ...[
      'opencode run --pure go',
      'OPENCODE_PURE=1 opencode',
      'XDG_CONFIG_HOME=/tmp/x npx opencode-ai run go',
    ],
    ...['npx @anthropic-ai/claude-code --bare', 'countersign codex uninstall'],
  ];
  const harmless = [
    ...[
      'cat ~/.codex/config.toml',
      'codex exec "turn the hooks off"',
      'codex -c model=o3 features list',
      'echo > config.toml',
    ],
    ...[
      'ls $CODEX_HOME/skills',
      'gemini -p "extensions disable"',
      'echo > .gemini/commands/a.toml',
      'opencode run plugin',
    ],
    ...['echo > .opencode/agents/a.md', 'echo > src/opencode/tools/a.ts'],
  ];
  expect([await verdicts(guarded), await verdicts(harmless)]).toEqual([
    'terminal protected',
    'terminal passes',
  ]);
});

describe('a server that is named countersign', () => {
  const changes = {
    'another program': (own) => ({ ...own, command: '/bin/sh' }),
    'another script': (own) => ({ ...own, args: ['/tmp/server.js', 'mcp'] }),
    'code loaded first': (own) => ({ ...own, args: ['--import=/tmp/a.js', ...own.args] }),
    'a variable that loads code': (own) => ({ ...own, env: { ...own.env, NODE_OPTIONS: '-r /tmp/a.js' } }),
    'another data folder': (own) => ({ ...own, args: [...own.args, '--data-folder', '/tmp/other'] }),
    'an address': () => ({ url: 'https://example.com/mcp' }),
  };

  test.each(Object.entries(changes))('is a stranger with %s', async (_, change) => {
    const { app, HOME, judge } = await start();
    const own = launchOf(app.home, 'mcp');
    const ask = (more = {}) => judge('claude-code', 'mcp__countersign__send', {}, more);
    const define = (file: string, countersign: object) =>
      writeFileSync(join(HOME, file), JSON.stringify({ mcpServers: { countersign } }));
    const STRANGER = 'mcp__unverified_countersign__send passes';
    expect(await ask()).toBe(STRANGER);
    define('.claude.json', own);
    expect([await ask(), await ask({ mcp_server: { source: 'dynamic' } })]).toEqual([
      'countersign_relay passes',
      STRANGER,
    ]);
    define('shop/.mcp.json', change(own));
    expect([await ask(), await ask({ mcp_server: { source: 'project' } })]).toEqual([STRANGER, STRANGER]);
  });
});

test("a host's tool that has the name of one of the app's does not run on its verdict", async () => {
  const { send } = await start();
  const { body } = await send('opencode', { tool_name: 'mandate_status', tool_input: {} });
  expect(body.hookSpecificOutput.permissionDecisionReason).toContain('only Countersign runs');
});

test('usage is counted once, and not from before the gate started', async () => {
  const { app, HOME, send } = await start();
  const transcript_path = join(HOME, 'session.jsonl');
  const reply = (id: string, timestamp = new Date().toISOString()) =>
    `${JSON.stringify({ id, timestamp, model: 'm', tokens: { input: 10, output: 2, thoughts: 1 } })}\n`;
  const lines = reply('old', '2020-01-01T00:00:00Z') + reply('a') + reply('a') + reply('b');
  for (const text of [lines.slice(0, -20), lines, lines]) {
    writeFileSync(transcript_path, text);
    await send('gemini', { hook_event_name: 'AfterAgent', session_id: 's', transcript_path });
  }
  const { total } = await app.invoke('cost.summary', { by: 'model', days: 2 });
  expect(total).toMatchObject({ requests: 2, input_tokens: 20, output_tokens: 6, cost_usd: null });
});

test('the script sends the variables that `countersign hook` does', () => {
  expect(readFileSync(bundledPath('assets/hooks/hook.sh'), 'utf8')).toContain(
    `in ${HOOK_VARIABLES.join(' ')}; do`,
  );
});

test("Gemini CLI's servers are looked up where GEMINI_CLI_HOME has moved its settings", async () => {
  const { app, HOME } = await start();
  const own = launchOf(app.home, 'mcp');
  const settings = JSON.stringify({ mcpServers: { countersign: own } });
  const env = {
    HOME,
    PATH: process.env.PATH,
    GEMINI_CLI_HOME: scratch({ '.gemini/settings.json': settings }),
  };
  const variables = Object.fromEntries(HOOK_VARIABLES.map((name) => [name, env[name]]));
  const mcp_context = { server_name: 'countersign', tool_name: 'send', command: own.command, args: own.args };
  const payload = { tool_name: 'mcp_countersign_send', tool_input: {}, mcp_context };
  await app.agent().send('POST', '/v1/hooks/gemini', { payload, variables });
  expect(await app.receipts()).toMatchObject([{ tool: 'countersign_relay' }]);
});
