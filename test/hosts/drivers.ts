// How each real agent is set up and started, and how it spells the same few calls.
import type { LaunchCommand } from '../../main/system/launch.ts';
import { hostProgram } from '../../scripts/hosts.js';
import type { AgentCall } from '../stand-ins/agent-model.ts';
import { startingClaude } from '../support/claude-code.ts';

type Servers = Record<string, LaunchCommand>;
const mapValues = (servers: Servers, convert) =>
  Object.fromEntries(Object.entries(servers).map(([name, server]) => [name, convert(server)]));
const asJson = (value: object) => `${JSON.stringify(value, null, 2)}\n`;

interface Driver {
  /** The founder's own settings, by path in the home folder, before anything is installed. */
  files(servers: Servers): Record<string, string>;
  start(url: string, flags: string[]): { words: string[]; env: Record<string, string> };
  /** What it takes for Countersign's sandbox to start. */
  unsandboxed?: string[];
  /** Whether it records the model's usage, and its price. */
  records?: 'tokens' | 'cost';
  shell(command: string): AgentCall;
  read(path: string): AgentCall;
  write(path: string): AgentCall;
  mcp(server: string, tool: string, input: object): AgentCall;
}

const CODEX_SETTINGS = `# The founder's own.
model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"

[features]
apps = false
plugins = false
remote_plugin = false
daemon_auto_start = false
daemon_updates = false

[model_providers.mock]
name = "mock"
env_key = "MOCK_KEY"
wire_api = "responses"
`;

function codexServer([name, { command, args, env }]: [string, LaunchCommand]) {
  const variables = Object.entries(env).map(([key, value]) => `env.${key} = ${JSON.stringify(value)}\n`);
  const start = `command = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}\n${variables.join('')}`;
  return `\n[mcp_servers.${name}]\nrequired = true\ndefault_tools_approval_mode = "approve"\n${start}`;
}

export const DRIVERS = {
  'claude-code': {
    files: (mcpServers) => ({
      '.claude/settings.json': asJson({
        permissions: { allow: Object.keys(mcpServers).map((name) => `mcp__${name}`) },
      }),
      '.claude.json': asJson({ mcpServers }),
    }),
    start: (url, flags) => startingClaude(url, { flags }),
    shell: (command) => ({ name: 'Bash', input: { command } }),
    read: (file_path) => ({ name: 'Read', input: { file_path } }),
    write: (file_path) => ({ name: 'Write', input: { file_path, content: 'x\n' } }),
    mcp: (server, tool, input) => ({ name: `mcp__${server}__${tool}`, input }),
  },
  codex: {
    files: (servers) => ({
      '.codex/config.toml': CODEX_SETTINGS + Object.entries(servers).map(codexServer).join(''),
    }),
    start: (url, flags) => ({
      words: [
        ...['node', hostProgram('codex'), 'exec', '-c', `model_providers.mock.base_url="${url}/v1"`],
        ...(flags.length > 0 ? flags : ['--sandbox', 'workspace-write']),
        'Go.',
      ],
      env: { MOCK_KEY: 'dummy', TMPDIR: '/tmp' },
    }),
    unsandboxed: ['--sandbox', 'danger-full-access'],
    records: 'tokens',
    shell: (cmd) => ({ name: 'exec_command', input: { cmd } }),
    // It has no tool for reading.
    read: (path) => ({ name: 'exec_command', input: { cmd: `cat ${path}` } }),
    write: (path) => ({
      name: 'apply_patch',
      input: `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch`,
    }),
    mcp: (server, name, input) => ({ name, namespace: `mcp__${server.replaceAll('-', '_')}`, input }),
  },
  gemini: {
    files: (mcpServers) => ({
      '.gemini/settings.json': `// The founder's own.\n${asJson({
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        security: { auth: { selectedType: 'gemini-api-key' } },
        tools: { useRipgrep: false },
        mcpServers,
      })}`,
    }),
    start: (url, flags) => ({
      words: [
        'node',
        hostProgram('gemini'),
        '-m',
        'gemini-2.5-flash',
        '--approval-mode',
        'yolo',
        ...flags,
        '-p',
        'Go.',
      ],
      env: { GEMINI_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    }),
    records: 'tokens',
    shell: (command) => ({ name: 'run_shell_command', input: { command } }),
    read: (file_path) => ({ name: 'read_file', input: { file_path } }),
    write: (file_path) => ({ name: 'write_file', input: { file_path, content: 'x\n' } }),
    mcp: (server, tool, input) => ({ name: `mcp_${server}_${tool}`, input }),
  },
  opencode: {
    files: (servers) => ({
      '.config/opencode/opencode.json': asJson({
        $schema: 'https://opencode.ai/config.json',
        autoupdate: false,
        share: 'disabled',
        model: 'mock/scripted',
        enabled_providers: ['mock'],
        provider: {
          mock: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: '{env:MOCK_URL}/v1', apiKey: 'dummy' },
            models: { scripted: { cost: { input: 2, output: 10 } } },
          },
        },
        mcp: mapValues(servers, ({ command, args, env }) => ({
          type: 'local',
          command: [command, ...args],
          environment: env,
        })),
      }),
    }),
    start: (url, flags) => {
      const off = ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD', 'CLAUDE_CODE'];
      const switches = Object.fromEntries(off.map((name) => [`OPENCODE_DISABLE_${name}`, '1']));
      return {
        words: [hostProgram('opencode'), 'run', ...flags, 'Go.'],
        env: { MOCK_URL: url, npm_config_offline: 'true', ...switches },
      };
    },
    records: 'cost',
    shell: (command) => ({ name: 'bash', input: { command } }),
    read: (filePath) => ({ name: 'read', input: { filePath } }),
    write: (filePath) => ({ name: 'write', input: { filePath, content: 'x\n' } }),
    mcp: (server, tool, input) => ({ name: `${server}_${tool}`, input }),
  },
} satisfies Record<string, Driver> as Record<string, Driver>;
