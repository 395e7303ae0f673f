// Says what a call would do and what the gate would answer, by the gate's own analysis and decision. It runs nothing.
import type { z } from 'zod';
import { decide, supposedCall, type Analysis } from '../../../engine/decide.ts';
import type { Disk } from '../../../engine/effects/disk.ts';
import { expandHome, tidy } from '../../../engine/effects/paths.ts';
import { Refusal } from '../../../engine/errors.ts';
import type { Policy, Role } from '../../../engine/policy/policy.ts';
import { appliesHere, isAboutEffect, isAboutHazard } from '../../../engine/safeguards/effect-rules.ts';
import { SAFEGUARD_RULE, settingFor, type Concern } from '../../../engine/safeguards/judge.ts';
import { SAFEGUARD_WORDS, type Safeguard } from '../../../engine/safeguards/kinds.ts';
import { maskEffect, maskFor, type Mask } from '../../../engine/safeguards/mask.ts';
import type { Hazard, PlainEffect } from '../../../engine/safeguards/plain-effect.ts';
import { sentenceFor } from '../../../engine/safeguards/sentences.ts';
import { suggest } from '../../../engine/text/suggest.ts';
import type { Verdict } from '../../../engine/verdict.ts';
import type { callToExplain, ExplainedEffect, Explanation, Judgement } from '../../protocol/safeguards.ts';
import type { Badges } from '../badges.ts';
import { analyseCall } from '../calls/analysis.ts';
import type { GateExtensions } from '../ports.ts';
import { effectRulesOf, sentenceOf } from './safeguards-view.ts';

type Asked = z.output<typeof callToExplain>;

export interface ExplainUses {
  badges: Pick<Badges, 'list'>;
  extensions: GateExtensions;
}

interface Judged extends Required<Analysis> {
  policy: Policy;
  role: Role | undefined;
  verdict: Verdict;
  mask: Mask;
}

const USUAL_PROFILE = 'default';
const CAVEAT = "This leaves out a halt, a job's mandate, standing grants and what has been spent today.";

function roleFor(policy: Policy, { role: name, profile }: Asked): Role | undefined {
  if (name === undefined) {
    const [first] = policy.roles.values();
    return profile === undefined ? (policy.roleOf(USUAL_PROFILE) ?? first) : policy.roleOf(profile);
  }
  const role = policy.roles.get(name);
  const advice = suggest(name, [...policy.roles.keys()]) ?? '';
  if (!role) throw new Refusal('unknown_role', `There is no role "${name}". ${advice}`.trim());
  return role;
}

function folderIn({ cwd }: Asked, disk: Disk): string {
  const folder = expandHome(disk.spell(cwd?.trim() || '~'), disk.home);
  if (folder.startsWith('/')) return tidy(folder);
  throw new Refusal('invalid_input', 'Give the whole path of the folder, such as ~/code/shop.');
}

const safeguardName = (kind: Safeguard): string => `The safeguard “${SAFEGUARD_WORDS[kind].title}”`;

function causeOf({ rule: name, hazard }: Concern, judged: Judged): string {
  if (hazard && name === SAFEGUARD_RULE + hazard.kind) return safeguardName(hazard.kind);
  const rule = effectRulesOf(judged.policy, judged.role).find((each) => each.name === name);
  return `Your rule “${rule ? sentenceOf(rule) : name}”`;
}

/** Why a hazard that raised no concern is let through. */
function allowanceOf(hazard: Hazard, effect: PlainEffect, judged: Judged): string {
  const scope = { disk: judged.disk, project: judged.report.project };
  const lifting = effectRulesOf(judged.policy, judged.role).find(
    (rule) =>
      rule.setting === 'allow' &&
      appliesHere(rule, scope) &&
      (isAboutEffect(rule, effect, scope) || isAboutHazard(rule, hazard, effect, scope)),
  );
  if (lifting) return `Your rule “${sentenceOf(lifting)}”`;
  const isOpen = settingFor(hazard.kind, judged.policy, judged.role) === 'allow';
  return isOpen ? `${safeguardName(hazard.kind)} is off` : 'The policy says what this tool does';
}

function explainEffect(effect: PlainEffect, judged: Judged): ExplainedEffect {
  const { verdict, report, disk } = judged;
  const shown = maskEffect(effect, judged.mask);
  const text = sentenceFor(shown, { disk, project: report.project });
  // The role's permissions had denied the call, so the safeguards were not asked.
  const isRefusedFirst = verdict.ruling.kind === 'deny' && !verdict.ruling.concerns;
  const concerns = (verdict.ruling.concerns ?? []).filter((concern) => concern.effect === effect);
  const stopped = concerns.map((concern): Judgement => {
    const { text, hazard, setting } = concern;
    return { text: judged.mask(text), safeguard: hazard?.kind, setting, because: causeOf(concern, judged) };
  });
  const others = (effect.hazards ?? [])
    .filter((hazard) => !concerns.some((concern) => concern.hazard === hazard))
    .map((hazard): Judgement => ({
      text: hazard.text,
      safeguard: hazard.kind,
      setting: isRefusedFirst ? 'deny' : 'allow',
      because: isRefusedFirst ? deciderOf(judged) : allowanceOf(hazard, effect, judged),
    }));
  return { text, effect: shown, judgements: [...stopped, ...others] };
}

function deciderOf(judged: Judged): string {
  const { verdict, role } = judged;
  const { rule, concerns: [concern] = [], kind } = verdict.ruling;
  const code = verdict.kind === 'deny' ? verdict.code : undefined;
  if (code === 'protected' || (verdict.kind === 'ask' && kind === 'allow')) return 'Self-protection';
  if (role && (code === 'no_grant' || code === 'not_owned')) return `The grants of role ${role.name}`;
  if (role && kind === 'over-limit') return `The limits of role ${role.name}`;
  if (concern) return causeOf(concern, judged);
  return rule === null ? 'No rule' : `The rule “${rule}”`;
}

export function explain(policy: Policy, asked: Asked, uses: ExplainUses): Omit<Explanation, 'policy'> {
  const { tools, hosts, machines } = uses.extensions;
  const { profile = USUAL_PROFILE } = asked;
  const badge = uses.badges.list().find((each) => each.profile === asked.profile) ?? {
    profile,
    remote: false,
  };
  const machine = machines.of(badge);
  const name = policy.canonicalTool(asked.tool);
  const resolved = tools.resolve(name, asked.input) ?? hosts.adapt(undefined, name, asked.input);
  if ('code' in resolved) throw new Refusal(resolved.code, resolved.reason);

  const { tool, input, defaults, action = { kind: 'unknown' }, harmless: isOpenToAll } = resolved;
  const cwd = folderIn(asked, machine.disk);
  const call = supposedCall({
    ...{ tool, input, defaults, action, isOpenToAll, profile, cwd },
    isOnOtherMachine: badge.remote,
    runsInApp: 'run' in resolved && resolved.run !== undefined,
  });
  const role = roleFor(policy, asked);
  const analysis = analyseCall(call, machine, policy);
  const verdict = decide(call, analysis, { policy, role, machine });
  const isFolderMissing = !badge.remote && machine.disk.locate(cwd).kind !== 'folder';
  const judged = { ...analysis, policy, role, verdict, mask: maskFor(input) };
  return {
    role: role?.name ?? null,
    tool: verdict.ruling.tool,
    cwd,
    home: analysis.report.home,
    project: analysis.report.project ?? null,
    effects: analysis.report.effects.map((effect) => explainEffect(effect, judged)),
    verdict: verdict.kind === 'ask' ? 'card' : verdict.kind,
    code: verdict.kind === 'deny' ? verdict.code : null,
    verb: verdict.ruling.verb,
    rule: verdict.ruling.rule,
    because: deciderOf(judged),
    reason: verdict.reason,
    warnings: [
      ...(verdict.kind === 'ask' ? verdict.warnings : []),
      ...(isFolderMissing ? [`There is no folder ${cwd}.`] : []),
    ],
    caveat: CAVEAT,
  };
}
