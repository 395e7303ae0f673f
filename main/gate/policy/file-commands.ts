// Checks a policy that a client sends, and tries calls against it. Nothing here reads the store.
import Big from 'big.js';
import { isDeepStrictEqual } from 'node:util';
import type { Denial } from '../../../engine/call.ts';
import { decide, supposedCall } from '../../../engine/decide.ts';
import { isObject } from '../../../engine/json.ts';
import { parseAmount } from '../../../engine/policy/amount.ts';
import { Catalog } from '../../../engine/policy/catalog.ts';
import { loadPolicy, type LoadedPolicy } from '../../../engine/policy/load.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import { isSafeguarded } from '../../../engine/policy/safeguard-settings.ts';
import { policyJsonSchema } from '../../../engine/policy/schema.ts';
import { HALTED } from '../../../engine/stops.ts';
import { denyOutright, type Verdict } from '../../../engine/verdict.ts';
import { invalidPolicy, type Answer, type PolicySource, type Question } from '../../protocol/policy.ts';
import { analyseCall } from '../calls/analysis.ts';
import type { Handlers } from '../command.ts';
import type { Hosts } from '../hosts.ts';
import type { GateExtensions } from '../ports.ts';

type LoadedFile = LoadedPolicy & { catalogPath?: string };

function loadFile({ text, catalog, catalogFile, localToolkits }: PolicySource, hosts: Hosts): LoadedFile {
  let catalogPath: string | undefined;
  function readCatalog(path: string): string {
    catalogPath = path;
    if (catalogFile?.text === undefined) throw new Error(catalogFile?.error ?? 'its text was not sent.');
    return catalogFile.text;
  }
  const synced = catalog === undefined ? undefined : Catalog.parse(catalog);
  return { ...loadPolicy(text, { readCatalog, synced, localToolkits, hosts: hosts.adapters }), catalogPath };
}

function policyIn(file: LoadedFile): Policy {
  if (!file.ok) throw invalidPolicy('the policy', file.problems);
  return file.policy;
}

export const requireFile = (source: PolicySource, hosts: Hosts): Policy => policyIn(loadFile(source, hosts));

/**
 * The gate reports a halt before anything else. This format reports first what the role may not do at all, and counts a
 * call over a limit as denied even where the gate would ask for an exception.
 */
function denialIn(verdict: Verdict): Denial | undefined {
  const { ruling } = verdict;
  if (ruling.kind === 'deny' && ruling.code !== 'unreadable_amount') return ruling;
  if (verdict.kind === 'deny') return verdict;
  return ruling.kind === 'over-limit' ? ruling : undefined;
}

function answer(policy: Policy, asked: Question, { hosts, machines }: GateExtensions): Answer {
  const role = asked.role == null ? policy.roleOf(asked.profile ?? '') : policy.roles.get(asked.role);
  const input = isObject(asked.input) ? asked.input : {};
  const action = hosts.actionOf(asked.tool, input);
  const profile = asked.profile ?? '';
  const call = supposedCall({ tool: asked.tool, input, action, profile, cwd: asked.cwd ?? undefined });
  const analysis = isSafeguarded(policy, role)
    ? analyseCall(call, machines.of({ profile, remote: false }), policy)
    : {};
  const stop = asked.halted == null || asked.halted === false ? undefined : HALTED;
  const spentToday = (): Big => parseAmount(asked.spent_today) ?? new Big(0);
  const verdict =
    asked.role != null && !role
      ? denyOutright(asked.tool, { code: 'unknown_role', reason: `There is no role "${asked.role}".` })
      : decide(call, analysis, { policy, role, stop, spentToday });
  const denial = denialIn(verdict);
  const { tool, verb, toolkit, rule, money, exit } = verdict.ruling;
  return {
    allowed: !denial,
    role: role?.name ?? asked.role ?? null,
    tool,
    verb,
    toolkit,
    reason: (denial ?? verdict).reason,
    rule,
    requires_approval: !denial && verdict.kind === 'ask',
    amount: money ? Number(money.amount) : null,
    currency: money?.currency,
    exit,
    mandate: verdict.kind === 'allow' && verb === 'ship',
    code: denial?.code ?? null,
  };
}

export function policyFileCommands(extensions: GateExtensions) {
  const { hosts } = extensions;
  // `policy decide` sends the same policy with each of its lines, so the last one is kept.
  let last: { source: PolicySource; loaded: LoadedFile } | undefined;
  function load(source: PolicySource): LoadedFile {
    if (!last || !isDeepStrictEqual(last.source, source)) last = { source, loaded: loadFile(source, hosts) };
    return last.loaded;
  }

  return {
    'policy.checkFile'(source) {
      const { catalogPath, ...file } = load(source);
      if (!file.ok) return { problems: file.problems, warnings: [], catalogPath };
      const { policy, warnings, sound } = file;
      const effectRules = [policy, ...policy.roles.values()].flatMap((each) => each.effectRules).length;
      const loaded = { rules: policy.rules.length, effectRules, roles: policy.roles.size, sound };
      return { problems: [], warnings, catalogPath, loaded };
    },
    'policy.decide': ({ policy, ...question }) => answer(policyIn(load(policy)), question, extensions),
    'policy.schema': policyJsonSchema,
  } satisfies Handlers;
}
