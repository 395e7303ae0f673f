// Effect rules in plain words. The window uses these too, so nothing here may need Node.
import type { Setting } from '../safeguards/kinds.ts';
import type { RuleTopic } from '../safeguards/rule-schema.ts';

/** An effect rule as a form holds it. Its conditions are those of `effect_rules:`. */
export interface EffectRuleDraft {
  name?: string;
  setting: Setting;
  topics: RuleTopic[];
  path?: string[];
  inside?: string;
  outside?: string;
  host?: string[];
  method?: string[];
  program?: string[];
  only?: string;
  in?: string;
  keep_safeguards?: boolean;
}

export const RULE_OPENINGS: Record<Setting, string> = {
  deny: 'Never',
  card: 'Ask before',
  allow: 'Always allow',
};

/** Each topic after "Never", and after the other two openings. */
const DEEDS: Record<RuleTopic, [plain: string, continuous: string]> = {
  read: ['read', 'reading'],
  change: ['change', 'changing'],
  delete: ['delete', 'deleting'],
  request: ['send', 'sending'],
  run: ['run', 'running'],
  publishes: ['publish or act elsewhere', 'publishing or acting elsewhere'],
  destroys: ['destroy files or data', 'destroying files or data'],
  discards_work: ['discard work', 'discarding work'],
  reads_credentials: ['read or send credentials', 'reading or sending credentials'],
  runs_downloads: ['run downloaded code', 'running downloaded code'],
  changes_machine: ['change the machine', 'changing the machine'],
};

const anyOf = (items: string[]): string =>
  new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(items);

const areaOf = (area: string): string => (area.toLowerCase() === 'project' ? 'the project' : area);

/** A wildcard in brackets stands for itself. */
const unescaped = (pattern: string): string => pattern.replace(/\[([*?[])\]/g, '$1');

function filesOf({ path, inside, outside }: EffectRuleDraft): string {
  const areas = [inside && `inside ${areaOf(inside)}`, outside && `outside ${areaOf(outside)}`].filter(
    Boolean,
  );
  if (path?.length) return `${anyOf(path.map(unescaped))} ${areas.join(' and ')}`.trim();
  return areas.length > 0 ? `files ${areas.join(' and ')}` : 'any file';
}

function requestsOf({ method, host }: EffectRuleDraft): string {
  const methods = anyOf((method ?? []).map((name) => name.toUpperCase()));
  const hosts = host?.length ? `to ${anyOf(host.map(unescaped))}` : '';
  return ['any', methods, 'request', hosts].filter(Boolean).join(' ');
}

const programsOf = ({ program }: EffectRuleDraft): string =>
  program?.length ? anyOf(program.map(unescaped)) : 'any program';

/** What narrows a rule about a safeguard's hazards. */
function narrowingOf(rule: EffectRuleDraft): string {
  if (rule.path?.length || rule.inside || rule.outside) return ` (${filesOf(rule)})`;
  if (rule.host?.length || rule.method?.length) return ` (${requestsOf(rule)})`;
  return rule.program?.length ? ` (with ${programsOf(rule)})` : '';
}

function deedsOf(rule: EffectRuleDraft): string[] {
  const { topics, setting, only } = rule;
  if (only) return [`${setting === 'deny' ? 'allow ' : ''}“${only}”`];
  const deed = (topic: RuleTopic): string => DEEDS[topic][setting === 'deny' ? 0 : 1];
  const uses = topics.filter((topic) => topic === 'read' || topic === 'change' || topic === 'delete');
  const others = topics.filter((topic) => !uses.some((use) => use === topic));
  return [
    ...(uses.length > 0 ? [`${anyOf(uses.map(deed))} ${filesOf(rule)}`] : []),
    ...others.map((topic) => {
      if (topic === 'request') return `${deed(topic)} ${requestsOf(rule)}`;
      return topic === 'run' ? `${deed(topic)} ${programsOf(rule)}` : deed(topic) + narrowingOf(rule);
    }),
  ];
}

/** "Never read .env", with no full stop, since it may end in a path. */
export function describeRule(rule: EffectRuleDraft): string {
  const place = rule.in === '~' ? ' when working in no project' : ` when working in ${rule.in}`;
  return `${RULE_OPENINGS[rule.setting]} ${deedsOf(rule).join(', or ')}${rule.in ? place : ''}`;
}
