// Real Claude Code, with a home of its own, a dummy key and a scripted model.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { commandLine } from '../../engine/text/words.ts';
import { launchOf } from '../../main/system/launch.ts';
import { claudeProgram } from '../../scripts/claude-code.js';
import { startClaudeModel, type ClaudeStep } from '../stand-ins/claude-model.ts';

interface ClaudeOptions {
  flags?: string[];
  /** The value of `--allowedTools`. */
  allowed?: string;
  /** Variables to add to the environment. */
  env?: Record<string, string>;
}

/** Runs one session in `cwd` to its end, and gives what the model was told. */
export async function runClaude(
  home: string,
  cwd: string,
  steps: ClaudeStep[],
  { flags = [], allowed = 'Bash,Skill,Write', env: added }: ClaudeOptions = {},
) {
  const model = await startClaudeModel(steps);
  onTestFinished(model.close);
  const { PATH, SystemRoot } = process.env;
  const env = {
    PATH,
    SystemRoot,
    HOME: home,
    USERPROFILE: home,
    TMPDIR: home,
    ANTHROPIC_API_KEY: 'dummy',
    ANTHROPIC_BASE_URL: model.url,
    HTTP_PROXY: model.url,
    HTTPS_PROXY: model.url,
    NO_PROXY: '127.0.0.1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    ...added,
  };
  const args = ['-p', 'Go.', '--permission-mode', 'default', '--allowedTools', allowed, ...flags];
  const child = spawn(claudeProgram(), args, { cwd, env, stdio: ['ignore', 'ignore', 'pipe'] });
  onTestFinished(() => void child.kill('SIGKILL'));
  const [complaint, [status]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  if (status !== 0) throw new Error(`Claude Code exited with ${status}: ${complaint}`);
  return model.transcript;
}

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
