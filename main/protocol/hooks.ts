// What the hooks of Claude Code, Codex, Gemini CLI and OpenCode send to the gate, and how each host is told no.
import type { JsonObject } from './call.ts';

export const HOOK_HOSTS = {
  'claude-code': { title: 'Claude Code', topic: 'claudeCode', part: 'hook' },
  codex: { title: 'Codex', topic: 'codex', part: 'hook' },
  gemini: { title: 'Gemini CLI', topic: 'gemini', part: 'hook' },
  opencode: { title: 'OpenCode', topic: 'opencode', part: 'plugin' },
} as const;

export type HookHost = keyof typeof HOOK_HOSTS;
export const HOOK_HOST_NAMES = Object.keys(HOOK_HOSTS) as HookHost[];

/** The variables of a hook that the gate needs. assets/hooks/hook.sh sends the same ones. */
export const HOOK_VARIABLES = [
  ...['CLAUDE_CODE_SESSION_ID', 'CLAUDE_CONFIG_DIR', 'CLAUDE_ENV_FILE', 'CLAUDE_PID', 'CLAUDE_PROJECT_DIR'],
  ...['CODEX_HOME', 'GEMINI_CLI_HOME', 'HOME', 'PATH'],
];

/** Short of the 600 s after which Claude Code and Codex stop waiting. */
export const HOOK_WAIT_SECONDS = 570;
export const LONGEST_HOOK_WAIT_SECONDS = 86_400;

/** These tell of what has happened. Any other event is taken to ask about a call, so that a failure blocks it. */
const REPORT_EVENT = /^(?:PostToolUse(?:Failure)?|Stop|AfterTool|AfterAgent|ModelUsage)$/;

export const isReport = (event: unknown): boolean => typeof event === 'string' && REPORT_EVENT.test(event);

/** Claude Code ignores an answer that does not name the event which asked. */
export function denialFor(host: HookHost, event: unknown, reason: string): JsonObject {
  if (host === 'gemini') return { decision: 'deny', reason };
  const hookEventName = event === 'PreSkillShellCommand' ? event : 'PreToolUse';
  return {
    hookSpecificOutput: { hookEventName, permissionDecision: 'deny', permissionDecisionReason: reason },
  };
}

export function answerToFailure(host: HookHost, event: unknown, cause: string): JsonObject {
  // The tool has run by then, so there is nothing left to deny.
  if (isReport(event)) return {};
  if (event === 'SessionStart')
    return { systemMessage: `Until Countersign answers, every tool is blocked. ${cause}` };
  return denialFor(host, event, `Countersign could not clear this call, so it did not run. ${cause}`);
}
