// The founder's own rules about effects: which effects, or which of their hazards, one of them is about.
import { isWithin } from '../effects/paths.ts';
import { hostMatches } from './host-pattern.ts';
import type { Setting } from './kinds.ts';
import { folderInRule, pathMatches, type PathScope } from './path-pattern.ts';
import { isFileUse, UNKNOWN_PART } from './plain-effect.ts';
import type { FileUse, Hazard, PlainEffect, Request } from './plain-effect.ts';
import { isExactly, mayBe } from './program-pattern.ts';
import type { EffectRuleEntry, RuleTopic } from './rule-schema.ts';
import { sentenceFor } from './sentences.ts';

export interface EffectRule extends Omit<EffectRuleEntry, 'name'> {
  name: string;
  setting: Setting;
  topics: RuleTopic[];
}

/** `place` is where the rule stands in the file, and names a rule that has no name. */
export function compileEffectRule(entry: EffectRuleEntry, place: string): EffectRule {
  const asked = entry.card ?? entry.ask;
  const setting = entry.deny ? 'deny' : asked ? 'card' : 'allow';
  return { ...entry, name: entry.name ?? place, setting, topics: entry.deny ?? asked ?? entry.allow ?? [] };
}

/** What a rule that tightens is about. Whoever may not change a file may not delete it either. */
const USES: Partial<Record<RuleTopic, FileUse['does'][]>> = {
  read: ['read', 'send', 'name'],
  change: ['create', 'change', 'delete'],
  delete: ['delete'],
};
/** Allowing a file to be read does not allow it to be sent, and allowing a change does not allow its deletion. */
const ALLOWED_USES: typeof USES = { ...USES, read: ['read', 'name'], change: ['create', 'change'] };

/** What is only known when the call runs may be anything, so it fits a rule that tightens and none that allows. */
const tightens = ({ setting }: EffectRule): boolean => setting !== 'allow';

function isAboutUse(rule: EffectRule, { does }: FileUse): boolean {
  // Looking around in a folder shows nothing of a file, so only a rule about a whole area covers it.
  const looksAround = (does === 'list' || does === 'enter') && !rule.path;
  const uses = tightens(rule) ? USES : ALLOWED_USES;
  return rule.topics.some((topic) => (looksAround ? topic === 'read' : uses[topic]?.includes(does)));
}

function liesIn(area: string, use: FileUse, scope: PathScope): boolean {
  if (area.toLowerCase() === 'project') return use.place === 'project';
  const folder = folderInRule(area, scope);
  return folder !== undefined && isWithin(use.path, folder);
}

function coversArea(area: string, use: FileUse, scope: PathScope): boolean {
  const folder = area.toLowerCase() === 'project' ? scope.project : folderInRule(area, scope);
  return folder !== undefined && use.descent !== undefined && isWithin(folder, use.path);
}

function fitsFile(rule: EffectRule, use: FileUse, scope: PathScope): boolean {
  const { path, inside, outside } = rule;
  if (!tightens(rule) && use.path.includes(UNKNOWN_PART)) return false;
  if (inside && !liesIn(inside, use, scope) && !(tightens(rule) && coversArea(inside, use, scope)))
    return false;
  // No work gets done without temporary files and the agent's notes, so they are never outside.
  if (outside && (use.place === 'scratch' || liesIn(outside, use, scope))) return false;
  return !path || path.some((pattern) => pathMatches(pattern, use, scope, tightens(rule) ? 'some' : 'all'));
}

function fitsRequest(rule: EffectRule, { method, host }: Request): boolean {
  const fits = (patterns: string[] | undefined, value: string, matches: (pattern: string) => boolean) =>
    !patterns || (value.includes(UNKNOWN_PART) ? tightens(rule) : patterns.some(matches));
  return (
    fits(rule.method, method, (name) => name.toUpperCase() === method) &&
    fits(rule.host, host, (pattern) => hostMatches(pattern, host))
  );
}

/** Whether the effect meets each condition of the rule. A condition about another sort of effect is not met. */
function meetsConditions(rule: EffectRule, effect: PlainEffect, scope: PathScope): boolean {
  if (rule.path ?? rule.inside ?? rule.outside) return isFileUse(effect) && fitsFile(rule, effect, scope);
  if (rule.host ?? rule.method) return effect.does === 'request' && fitsRequest(rule, effect);
  const matches = tightens(rule) ? mayBe : isExactly;
  return !rule.program || (effect.does === 'run' && rule.program.some((pattern) => matches(pattern, effect)));
}

/** Whether the rule holds for a call in this project. */
export function appliesHere(rule: EffectRule, scope: PathScope): boolean {
  if (!rule.in) return true;
  const folder = folderInRule(rule.in, scope);
  if (folder === undefined) return false;
  // The home folder stands for calls that are in no project, and not for every project under it.
  if (folder === scope.disk.home) return scope.project === undefined;
  return scope.project !== undefined && isWithin(scope.project, folder);
}

export function isAboutEffect(rule: EffectRule, effect: PlainEffect, scope: PathScope): boolean {
  const isOnTopic = isFileUse(effect)
    ? isAboutUse(rule, effect)
    : rule.topics.some((topic) => topic === effect.does);
  return isOnTopic && meetsConditions(rule, effect, scope);
}

/** What an effect does, for a rule that is about it. Where a folder only holds the rule's files, it names them. */
export function sentenceUnder({ path }: EffectRule, effect: PlainEffect, scope: PathScope): string {
  const sentence = sentenceFor(effect, { home: scope.disk.home, project: scope.project });
  if (!path || !isFileUse(effect) || !effect.descent) return sentence;
  const folder = { ...effect, descent: undefined };
  if (path.some((pattern) => pathMatches(pattern, folder, scope, 'some'))) return sentence;
  const held = path.find((pattern) => pathMatches(pattern, effect, scope, 'some'));
  return `${sentence}, which may include ${held}`;
}

export function isAboutHazard(
  rule: EffectRule,
  hazard: Hazard,
  effect: PlainEffect,
  scope: PathScope,
): boolean {
  if (!rule.topics.includes(hazard.kind)) return false;
  if (!tightens(rule) && rule.only && hazard.subject.includes(UNKNOWN_PART)) return false;
  return (!rule.only || rule.only === hazard.subject) && meetsConditions(rule, effect, scope);
}
