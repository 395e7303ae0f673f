// The narrowest effect rules that give one answer to what a card asks about: "always" in this project, "never" in any.
import type { Disk } from '../effects/disk.ts';
import { SAFEGUARD_RULE, type Concern } from '../safeguards/judge.ts';
import type { Mask } from '../safeguards/mask.ts';
import { isFileUse, UNKNOWN_PART, type FileUse, type PlainEffect } from '../safeguards/plain-effect.ts';
import type { RuleTopic } from '../safeguards/rule-schema.ts';
import { shownPath } from '../safeguards/sentences.ts';
import { visible } from '../text/visible.ts';
import { escapeWildcards } from './glob.ts';
import type { Role } from './policy.ts';
import type { EffectRuleDraft } from './rule-sentences.ts';

/** Where a call was made, and by whom. */
export interface CardContext {
  disk: Disk;
  project?: string;
  role?: Role;
  /** Masks the secrets of the call, which must not be written into the policy. */
  mask: Mask;
}

export interface PlacedRule {
  /** Absent for everyone. */
  role?: string;
  rule: EffectRuleDraft;
}

type Conditions = Omit<EffectRuleDraft, 'setting'>;

/** No rule can allow a folder to be listed or entered without allowing all in it to be read. */
const TOPIC_OF_USE: Partial<Record<FileUse['does'], RuleTopic>> = {
  read: 'read',
  name: 'read',
  send: 'read',
  create: 'change',
  change: 'change',
  delete: 'delete',
};

function fileConditions({ does, path, descent }: FileUse, { disk }: CardContext): Conditions | undefined {
  const topic = TOPIC_OF_USE[does];
  // A rule about a folder covers all that is in it, which is more than such a call touches.
  const isPartOfFolder = disk.locate(path).kind === 'folder' && (!descent || descent.names);
  if (!topic || isPartOfFolder) return undefined;
  return { topics: [topic], path: [escapeWildcards(shownPath(path, disk))] };
}

function effectConditions(effect: PlainEffect, context: CardContext): Conditions | undefined {
  if (isFileUse(effect)) return fileConditions(effect, context);
  if (effect.does === 'request')
    return { topics: ['request'], method: [effect.method], host: [escapeWildcards(effect.host)] };
  if (effect.does === 'use') return undefined;
  // A rule cannot name a word that holds a space, and such a word is a message rather than a subcommand.
  const end = effect.words.findIndex((word) => !/^\S+$/.test(word));
  const words = [effect.program, ...(end < 0 ? effect.words : effect.words.slice(0, end))];
  return { topics: ['run'], program: [escapeWildcards(words.join(' '))] };
}

function isFromRole({ rule: name, hazard }: Concern, role: Role): boolean {
  if (hazard && name === SAFEGUARD_RULE + hazard.kind) return Boolean(role.safeguards[hazard.kind]);
  return role.effectRules.some((rule) => rule.name === name);
}

function ruleFor(concern: Concern, setting: 'allow' | 'deny', context: CardContext): PlacedRule | undefined {
  const { hazard, effect } = concern;
  const { disk, project, role, mask } = context;
  const conditions = hazard
    ? { topics: [hazard.kind], only: hazard.subject }
    : effectConditions(effect, context);
  if (!conditions) return undefined;
  const here = setting === 'allow' && { in: shownPath(project ?? disk.home, disk) };
  const rule: EffectRuleDraft = { setting, ...conditions, ...here };
  const texts = Object.values(rule).flat() as string[];
  const isExact = (text: string): boolean => !text.includes(UNKNOWN_PART) && visible(mask(text)) === text;
  if (!texts.every(isExact)) return undefined;
  // The founder has seen this call's hazards only, and a later call that fits the rule may have worse ones.
  if (!hazard && setting === 'allow') rule.keep_safeguards = true;
  return { role: role && isFromRole(concern, role) ? role.name : undefined, rule };
}

/** Undefined if some concern cannot be named exactly. Whether the rules settle the call is for `decide` to say. */
export function lastingRules(
  concerns: readonly Concern[],
  setting: 'allow' | 'deny',
  context: CardContext,
): PlacedRule[] | undefined {
  const rules = concerns.map((concern) => ruleFor(concern, setting, context));
  if (!rules.every((rule) => rule !== undefined)) return undefined;
  // One thing may be a hazard of several kinds, and then takes one rule with each of them as a topic.
  const alike = Map.groupBy(rules, ({ role, rule }) => JSON.stringify([role, { ...rule, topics: [] }]));
  return [...alike.values()].flatMap((group) => {
    const topics = [...new Set(group.flatMap(({ rule }) => rule.topics))];
    return group.slice(0, 1).map(({ role, rule }) => ({ role, rule: { ...rule, topics } }));
  });
}
