// Checks a policy that a client sends, and tries calls against it. Nothing here reads the store.
import Big from 'big.js';
import { isDeepStrictEqual } from 'node:util';
import { isObject } from '../../../engine/json.ts';
import { parseAmount } from '../../../engine/policy/amount.ts';
import { Catalog } from '../../../engine/policy/catalog.ts';
import { blankDecision, decide } from '../../../engine/policy/decide.ts';
import { policyJsonSchema } from '../../../engine/policy/json-schema.ts';
import { loadPolicy, type LoadedPolicy } from '../../../engine/policy/load.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import { invalidPolicy, type Answer, type PolicySource, type Question } from '../../protocol/policy.ts';
import type { Handlers } from '../command.ts';

type LoadedFile = LoadedPolicy & { catalogPath?: string };

function loadFile({ text, catalog, catalogFile, localToolkits }: PolicySource): LoadedFile {
  let catalogPath: string | undefined;
  function readCatalog(path: string): string {
    catalogPath = path;
    if (catalogFile?.text === undefined) throw new Error(catalogFile?.error ?? 'its text was not sent.');
    return catalogFile.text;
  }
  const synced = catalog === undefined ? undefined : Catalog.parse(catalog);
  return { ...loadPolicy(text, { readCatalog, synced, localToolkits }), catalogPath };
}

function answer(policy: Policy, asked: Question): Answer {
  const role = asked.role == null ? policy.roleOf(asked.profile ?? '') : policy.roles.get(asked.role);
  const decision =
    asked.role != null && !role
      ? blankDecision(asked.tool, `There is no role "${asked.role}".`, 'unknown_role')
      : decide(policy, {
          role,
          tool: asked.tool,
          input: isObject(asked.input) ? asked.input : {},
          halted: asked.halted != null && asked.halted !== false,
          spentToday: () => parseAmount(asked.spent_today) ?? new Big(0),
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

export function policyFileCommands() {
  // `policy decide` sends the same policy with each of its lines, so the last one is kept.
  let last: { source: PolicySource; loaded: LoadedFile } | undefined;
  function load(source: PolicySource): LoadedFile {
    if (!last || !isDeepStrictEqual(last.source, source)) last = { source, loaded: loadFile(source) };
    return last.loaded;
  }

  return {
    'policy.checkFile'(source) {
      const { catalogPath, ...file } = load(source);
      if (!file.ok) return { problems: file.problems, warnings: [], catalogPath };
      const { policy, warnings, sound } = file;
      return {
        problems: [],
        warnings,
        catalogPath,
        loaded: { rules: policy.rules.length, roles: policy.roles.size, sound },
      };
    },
    'policy.decide'({ policy, ...question }) {
      const file = load(policy);
      if (!file.ok) throw invalidPolicy('the policy', file.problems);
      return answer(file.policy, question);
    },
    'policy.schema': policyJsonSchema,
  } satisfies Handlers;
}
