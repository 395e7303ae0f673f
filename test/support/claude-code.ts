// Real Claude Code, and the settings that releases of Countersign gave it.
import fs from 'node:fs';
import { join } from 'node:path';
import { commandLine } from '../../engine/text/words.ts';
import { launchOf } from '../../main/system/launch.ts';
import { hostProgram } from '../../scripts/hosts.js';
import type { AgentStep } from '../stand-ins/agent-model.ts';
import { runAgent } from './run-agent.ts';

interface ClaudeOptions {
  flags?: string[];
  /** The value of `--allowedTools`. */
  allowed?: string;
  /** Variables to add to the environment. */
  env?: Record<string, string>;
}

export function startingClaude(
  url: string,
  { flags = [], allowed = 'Bash,Skill,Write', env }: ClaudeOptions,
) {
  const args = ['-p', 'Go.', '--permission-mode', 'default', '--allowedTools', allowed, ...flags];
  const offline = {
    ANTHROPIC_API_KEY: 'dummy',
    ANTHROPIC_BASE_URL: url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  };
  return { words: [hostProgram('claude-code'), ...args], env: { ...offline, ...env } };
}

/** Runs one session in `cwd` to its end, and gives what the model was told. */
export const runClaude = (home: string, cwd: string, steps: AgentStep[], options: ClaudeOptions = {}) =>
  runAgent(home, cwd, steps, (url) => startingClaude(url, options));

/** For each call in a transcript, all that the model was sent before its next turn. */
export function toldIn(transcript: string): string[] {
  const messages: { role: string; content: unknown }[] = JSON.parse(transcript);
  const told: string[] = [];
  for (const { role, content } of messages) {
    if (role === 'assistant') told.push('');
    else if (told.length > 0) told[told.length - 1] += JSON.stringify(content);
  }
  return told;
}

/** The hooks that version 0.1.0 wrote into the settings. */
export function releasedHooks(dataFolder: string) {
  const { command, args, env } = launchOf(
    dataFolder,
    'hook',
    'claude-code',
    '--badge-file',
    join(dataFolder, 'claude-code.badge'),
  );
  const variables = Object.entries(env).map(([name, value]) => `${name}=${commandLine([value])}`);
  const line = [...variables, commandLine([command, ...args])].join(' ');
  const report = [{ matcher: '*', hooks: [{ type: 'command', command: line, async: true }] }];
  const ask = { type: 'command', command: `${line} || exit 2`, timeout: 600, onFailure: 'block' };
  return { PreToolUse: [{ matcher: '*', hooks: [ask] }], PostToolUse: report, PostToolUseFailure: report };
}

export function editJson(file: string, edit: (value) => unknown) {
  const value = JSON.parse(fs.readFileSync(file, 'utf8'));
  edit(value);
  fs.writeFileSync(file, JSON.stringify(value));
}
