// What a role's Hermes profile needs before it can work: a SOUL.md, and the lead's model.
import { withSoul } from '../../../../engine/company/soul.ts';
import { isObject } from '../../../../engine/json.ts';
import { PRIVATE, replaceFile } from '../../../system/files.ts';
import { editConfig, readConfig, type ConfigChange } from '../config.ts';
import type { HermesProfile } from '../home.ts';
import { pathToEdit, readProfileFile } from '../profile-files.ts';
import { valueAt, type KeyPath } from '../yaml-edit.ts';

// Chat platforms and MCP servers are in neither list: they carry the founder's own sign-ins.
const MODEL_SETTINGS = `model providers custom_providers fallback_providers fallback_model auxiliary
  credential_pool_strategies openrouter bedrock vertex model_catalog`.split(/\s+/);
/** These are copied so that no role may do more than the lead. */
const RESTRAINTS =
  `agent terminal toolsets platform_toolsets tools approvals security network timezone curator
  lsp`.split(/\s+/);

const PROVIDERS =
  `ALIBABA ANTHROPIC ARCEE ARCEEAI AWS AZURE_FOUNDRY CLAUDE_CODE COPILOT DASHSCOPE DEEPINFRA DEEPSEEK
  FIREWORKS GEMINI GLM GMI GOOGLE_API HERMES_QWEN HF KILOCODE KIMI LM MINIMAX NOUS NOVITA NVIDIA OLLAMA OPENAI
  OPENCODE OPENROUTER STEPFUN TOKENHUB UPSTAGE VERTEX XAI XIAOMI Z_AI ZAI`.split(/\s+/);
const NEVER_COPIED = /^(ARCADE|COUNTERSIGN)_/;
const ASSIGNMENT = /^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*(?:"(?:\\.|[^"\\])*"|'[^']*')?.*$/gm;

export function writeSoul(profile: HermesProfile, soul: string, isNew: boolean): void {
  const existing = isNew ? '' : (readProfileFile(profile, 'SOUL.md') ?? '');
  const text = withSoul(existing, soul);
  if (text !== existing) replaceFile(pathToEdit(profile, 'SOUL.md'), text);
}

function assignmentsIn(text: string): Map<string, string> {
  return new Map([...text.matchAll(ASSIGNMENT)].map(([line, name = '']) => [name, line]));
}

/** Fills in only what the profile lacks, so a role that was given its own model keeps it. */
export function inheritModel(lead: HermesProfile, profile: HermesProfile): void {
  const [leadConfig, ownConfig] = [readConfig(lead), readConfig(profile)];
  const missing = (path: KeyPath, byMember: boolean): ConfigChange[] => {
    const [given, own] = [valueAt(leadConfig, path), valueAt(ownConfig, path)];
    if (byMember && isObject(given) && isObject(own))
      return Object.keys(given).flatMap((key) => missing([...path, key], true));
    return given !== undefined && own === undefined ? [[path, given]] : [];
  };
  // A model's settings are copied whole or not at all, because a mix of two models' settings would suit neither.
  editConfig(profile, [
    ...MODEL_SETTINGS.flatMap((key) => missing([key], false)),
    ...RESTRAINTS.flatMap((key) => missing([key], true)),
  ]);

  // Settings name variables as ${NAME}, or under a key such as key_env.
  const mentioned = new Set(
    JSON.stringify(MODEL_SETTINGS.map((key) => valueAt(leadConfig, [key]))).match(/\b[A-Z][A-Z0-9_]+\b/g),
  );
  const isForModel = (name: string): boolean =>
    mentioned.has(name) || PROVIDERS.some((provider) => name.startsWith(`${provider}_`));
  const ownText = readProfileFile(profile, '.env') ?? '';
  const own = assignmentsIn(ownText);
  const lines = [...assignmentsIn(readProfileFile(lead, '.env') ?? '')]
    .filter(([name]) => isForModel(name) && !NEVER_COPIED.test(name) && !own.has(name))
    .map(([, line]) => line);
  const text = `${[ownText.trimEnd(), ...lines].join('\n').trimStart()}\n`;
  if (lines.length > 0) replaceFile(pathToEdit(profile, '.env'), text, PRIVATE);
}
