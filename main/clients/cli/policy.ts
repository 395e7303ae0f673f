import Big from 'big.js';
import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { formatProblem, type Problem } from '../../../engine/document.ts';
import { Refusal } from '../../protocol/errors.ts';
import { isObject } from '../../../engine/json.ts';
import { Catalog } from '../../../engine/policy/catalog.ts';
import { blankDecision, decide } from '../../../engine/policy/decide.ts';
import { policyJsonSchema } from '../../../engine/policy/json-schema.ts';
import { loadPolicy, type LoadedPolicy } from '../../../engine/policy/load.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import { amountSchema } from '../../../engine/policy/schema.ts';
import { plural, visibleLines } from '../../protocol/text.ts';
import { readTextFile } from '../../system/files.ts';
import { answerJsonLines } from './json-lines.ts';
import { show, type AddCommands, type Shell } from './shell.ts';

export const CATALOG_OPTION = [
  '--catalog <file>',
  'an arcade_verbs.json that stands in for `catalog: true`',
] as const;

export function readCatalogOption(file: string | undefined): Catalog | undefined {
  return file === undefined ? undefined : Catalog.parse(readTextFile(file));
}

function loadPolicyFile(file: string, catalogFile?: string, localToolkits?: string[]): LoadedPolicy {
  const readCatalog = (path: string): string => readTextFile(resolve(dirname(file), path));
  return loadPolicy(readTextFile(file), {
    readCatalog,
    localToolkits,
    synced: readCatalogOption(catalogFile),
  });
}

/** A policy may name the MCP servers and command tools that this data folder has. They are asked for only if it may matter. */
async function loadAsTheAppWould(shell: Shell, file: string, catalogFile?: string): Promise<LoadedPolicy> {
  const loaded = loadPolicyFile(file, catalogFile);
  const findings = loaded.ok ? loaded.warnings : loaded.problems;
  if (!findings.some(({ message }) => message.includes('toolkit'))) return loaded;
  return loadPolicyFile(file, catalogFile, await shell.invoke('tools.toolkits', {}).catch(() => []));
}

export function requirePolicyFile(file: string, catalogFile?: string): Policy {
  return policyOf(loadPolicyFile(file, catalogFile), file);
}

function warningLines(file: string, warnings: Problem[]): string[] {
  return warnings.map((warning) =>
    formatProblem(file, { ...warning, message: `warning: ${warning.message}` }),
  );
}

/** Says on standard error if some part of the policy probably does not do what was meant. */
export function warnOfDoubts(loaded: LoadedPolicy, file: string): void {
  if (loaded.ok && !loaded.sound) console.error(visibleLines(warningLines(file, loaded.warnings).join('\n')));
}

function policyOf(loaded: LoadedPolicy, file: string): Policy {
  warnOfDoubts(loaded, file);
  if (loaded.ok) return loaded.policy;
  throw new Refusal(
    'invalid_policy',
    loaded.problems.map((problem) => formatProblem(file, problem)).join('\n'),
  );
}

const question = z
  .object({
    role: z.string().nullish(),
    profile: z.string().nullish(),
    tool: z.string().trim().min(1),
    input: z.unknown().optional(),
    halted: z.union([z.boolean(), z.string()]).nullish(),
    spent_today: amountSchema.nullish(),
  })
  .refine(({ role, profile }) => (role ?? profile) != null, 'Give a role or a profile');

function answer(policy: Policy, asked: z.output<typeof question>): object {
  const role = asked.role == null ? policy.roleOf(asked.profile ?? '') : policy.roles.get(asked.role);
  const decision =
    asked.role != null && !role
      ? blankDecision(asked.tool, `There is no role "${asked.role}".`, 'unknown_role')
      : decide(policy, {
          role,
          tool: asked.tool,
          input: isObject(asked.input) ? asked.input : {},
          halted: asked.halted != null && asked.halted !== false,
          spentToday: () => asked.spent_today ?? new Big(0),
        });
  const { code, tool, verb, toolkit, reason, rule, needsCard, money, exit, mandate } = decision;
  return {
    allowed: code === null,
    role: role?.name ?? asked.role ?? null,
    tool,
    verb,
    toolkit,
    reason,
    rule,
    requires_approval: code === null && needsCard,
    amount: money ? Number(money.amount) : null,
    currency: money?.currency,
    exit,
    mandate: code === null && mandate && !needsCard,
    code,
  };
}

function verdictOf({ policy, sound }: Extract<LoadedPolicy, { ok: true }>): string {
  const size = `${plural(policy.rules.length, 'rule')}, ${plural(policy.roles.size, 'role')}`;
  return sound
    ? `The policy is sound: ${size}.`
    : `The policy loads (${size}), but may not do what you meant. Read the warnings.`;
}

export const addPolicyCommands: AddCommands = (parent, shell) => {
  const policy = parent.command('policy').description('check a policy file, or try calls against one');
  policy
    .command('check <file>')
    .description('report each mistake with its line')
    .option(...CATALOG_OPTION)
    .option('--json', 'print JSON')
    .action(async (file: string, options: { catalog?: string; json?: boolean }) => {
      const loaded = await loadAsTheAppWould(shell, file, options.catalog);
      const [problems, warnings] = loaded.ok ? [[], loaded.warnings] : [loaded.problems, []];
      show(shell, options, { ok: loaded.ok, problems, warnings }, () => [
        ...problems.map((problem) => formatProblem(file, problem)),
        ...warningLines(file, warnings),
        ...(loaded.ok ? [verdictOf(loaded)] : []),
      ]);
      if (!loaded.ok) shell.exitCode = 1;
    });
  policy
    .command('schema')
    .description('print the JSON Schema of a policy, for editors')
    .action(() => shell.print(JSON.stringify(policyJsonSchema(), null, 2)));
  policy
    .command('decide <file>')
    .description('decide the calls on standard input, one JSON object a line, by the role policy alone')
    .option(...CATALOG_OPTION)
    .option('--json', 'print JSON, as it always does')
    .action(async (file: string, options: { catalog?: string }) => {
      const loaded = policyOf(await loadAsTheAppWould(shell, file, options.catalog), file);
      await shell.close?.();
      return answerJsonLines(shell, question, (asked) => answer(loaded, asked), { allowed: false });
    });
};
