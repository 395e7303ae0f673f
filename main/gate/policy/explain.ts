// Says what a call would do and what the gate would answer, by the gate's own analysis and decision. It runs nothing.
import type { z } from 'zod';
import { decide, type Analysis } from '../../../engine/decide.ts';
import type { Disk } from '../../../engine/effects/disk.ts';
import { expandHome, tidy } from '../../../engine/effects/paths.ts';
import { Refusal } from '../../../engine/errors.ts';
import type { Policy, Role } from '../../../engine/policy/policy.ts';
import { effectRulesOf, settingFor } from '../../../engine/policy/safeguard-settings.ts';
import { appliesHere, isAboutEffect, isAboutHazard } from '../../../engine/safeguards/effect-rules.ts';
import { SAFEGUARD_RULE, type Concern } from '../../../engine/safeguards/judge.ts';
import { SAFEGUARD_WORDS, type Safeguard } from '../../../engine/safeguards/kinds.ts';
import { maskEffect, maskFor, type Mask } from '../../../engine/safeguards/mask.ts';
import type { Hazard, PlainEffect } from '../../../engine/safeguards/plain-effect.ts';
import { sentenceFor } from '../../../engine/safeguards/sentences.ts';
import { suggest } from '../../../engine/text/suggest.ts';
import type { Verdict } from '../../../engine/verdict.ts';
import type { callToExplain, ExplainedEffect, Explanation, Judgement } from '../../protocol/safeguards.ts';
import type { Badges } from '../badges.ts';
import { analyseCall } from '../calls/analysis.ts';
import type { Lineage } from '../calls/lineage.ts';
import { createCallResolver } from '../calls/resolver.ts';
import type { Confiner, GateExtensions } from '../ports.ts';
import { sentenceOf } from './safeguards-view.ts';

type Asked = z.output<typeof callToExplain>;

interface ExplainUses {
  lineage: Lineage;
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
      !rule.keep_safeguards &&
      appliesHere(rule, scope) &&
      (isAboutEffect(rule, effect, scope) || isAboutHazard(rule, hazard, effect, scope)),
  );
  if (lifting) return `Your rule “${sentenceOf(lifting)}”`;
  const isOpen = settingFor(hazard.kind, judged.policy, judged.role) === 'allow';
  return isOpen ? `${safeguardName(hazard.kind)} is off` : 'The policy says what this tool does';
}

function explainEffect(effect: PlainEffect, judged: Judged): ExplainedEffect {
  const { verdict, report } = judged;
  const shown = maskEffect(effect, judged.mask);
  const text = sentenceFor(shown, report);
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

/** With no mandate or history to object, only self-protection warns of a call that the policy allows. */
function isByProtection(verdict: Verdict): boolean {
  if (verdict.kind === 'deny') return verdict.code === 'protected';
  return verdict.kind === 'ask' && verdict.ruling.kind === 'allow' && verdict.warnings.length > 0;
}

function deciderOf(judged: Judged): string {
  const { verdict, role } = judged;
  const { rule, concerns: [concern] = [], kind } = verdict.ruling;
  const code = verdict.kind === 'deny' ? verdict.code : undefined;
  if (isByProtection(verdict)) return 'Self-protection';
  if (role && (code === 'no_grant' || code === 'not_owned')) return `The grants of role ${role.name}`;
  if (role && code === 'cannot_confine') return `The confinement of role ${role.name}`;
  if (role && kind === 'over-limit') return `The limits of role ${role.name}`;
  if (concern) return causeOf(concern, judged);
  if (rule !== null) return `The rule “${rule}”`;
  if (code === 'unknown_role') return 'The policy’s profile_roles';
  return verdict.ruling.verb === 'look'
    ? 'The tool itself, which is harmless'
    : 'The policy’s default for a tool that no rule names';
}

/** A denial and the warning of a command that leaves the sandbox speak for themselves. */
function confinementOf({ verdict, role }: Judged): string | undefined {
  if (!role?.confine || verdict.kind === 'deny' || verdict.leavesSandbox) return undefined;
  return verdict.confinedBy
    ? 'It would run confined. A host that cannot confine it is denied it.'
    : 'It would not be confined: only shell commands are.';
}

export function explain(policy: Policy, asked: Asked, uses: ExplainUses): Omit<Explanation, 'policy'> {
  const { extensions, badges, lineage } = uses;
  const { profile = USUAL_PROFILE, tool, input } = asked;
  // The badge names no host, so that a tool is understood by its name in any host's spelling.
  const badge = {
    profile,
    remote: badges.list().some((each) => each.remote && each.profile === asked.profile),
  };
  const machine = extensions.machines.of(badge);
  const cwd = folderIn(asked, machine.disk);
  const resolver = createCallResolver(
    () => policy,
    () => extensions,
    lineage,
  );
  const {
    call,
    denial,
    role: otherRole,
  } = resolver.resolve(badge, { call_id: '', tool, input, cwd, can_confine: true });
  if (denial) throw new Refusal(denial.code, denial.reason);

  const ownRole = roleFor(policy, asked);
  const [role, via] = call.onBehalfOf === undefined ? [ownRole] : [otherRole, ownRole?.name];
  const analysis = analyseCall(call, machine, policy);
  const sandboxObstacle: Confiner['obstacle'] = (by) => extensions.confiner.obstacle(by);
  const verdict = decide(call, analysis, { policy, role, via, machine, sandboxObstacle });
  const isFolderMissing = !badge.remote && machine.disk.locate(cwd).kind !== 'folder';
  const judged = { ...analysis, policy, role, verdict, mask: maskFor(call.input) };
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
    rule: isByProtection(verdict) ? null : verdict.ruling.rule,
    because: deciderOf(judged),
    reason: verdict.reason,
    warnings: [
      ...(verdict.kind === 'ask' ? verdict.warnings : []),
      ...(isFolderMissing ? [`There is no folder ${cwd}.`] : []),
    ],
    confined: verdict.confinedBy ?? null,
    confinement: confinementOf(judged),
    caveat: CAVEAT,
  };
}
