// The fields of the rule form, and the rule that they stand for.
import {
  SAFEGUARDS,
  type EffectRuleDraft,
  type RuleTopic,
  type Setting,
} from '../../main/protocol/safeguards.ts';
import { isSameRule, type PlacedRule } from './proposal.ts';

/** Each is worded to follow "Never", and to follow "Ask before" or "Always allow". */
export const OPERATIONS = {
  read: { topics: ['read'], words: ['read', 'reading'] },
  change: { topics: ['change'], words: ['change', 'changing'] },
  delete: { topics: ['delete'], words: ['delete', 'deleting'] },
  touch: { topics: ['read', 'change'], words: ['read or change', 'reading or changing'] },
  request: { topics: ['request'], words: ['send a request', 'sending a request'] },
  run: { topics: ['run'], words: ['run a program', 'running a program'] },
} satisfies Record<string, { topics: RuleTopic[]; words: [string, string] }>;

export const FILES = {
  path: 'the path',
  'outside-project': 'files outside the project',
  'inside-project': 'files inside the project',
  'outside-folder': 'files outside the folder',
  'inside-folder': 'files inside the folder',
};

export interface RuleFields {
  setting: Setting;
  operation: keyof typeof OPERATIONS;
  files: keyof typeof FILES;
  /** These five hold what was typed. All but `folder` may list several, with commas between. */
  path: string;
  folder: string;
  method: string;
  host: string;
  program: string;
  /** Empty for everyone. */
  role: string;
  where: 'anywhere' | 'project' | 'no-project';
  project: string;
  keepsSafeguards: boolean;
  /** A rule that says more than the form can. It is kept as it is, apart from its setting, role and project. */
  kept?: EffectRuleDraft;
  name?: string;
}

export type TypedField = 'path' | 'folder' | 'host' | 'program' | 'project';

const NO_PROJECT = '~';

export const blankFields = (role = ''): RuleFields => ({
  setting: 'deny',
  operation: 'read',
  files: 'path',
  path: '',
  folder: '',
  method: '',
  host: '',
  program: '',
  role,
  where: 'anywhere',
  project: '',
  keepsSafeguards: false,
});

/** A path is often pasted in quotes, which a rule would take for part of its name. */
const unquoted = (typed: string): string => typed.trim().replace(/^(["'])(.*)\1$/, '$2');

function listIn(typed: string): string[] | undefined {
  const items = typed.split(',').flatMap((item) => unquoted(item) || []);
  return items.length > 0 ? items : undefined;
}

function conditionsOf(fields: RuleFields): Partial<EffectRuleDraft> {
  const { operation, files } = fields;
  if (operation === 'request') return { method: listIn(fields.method), host: listIn(fields.host) };
  if (operation === 'run') return { program: listIn(fields.program) };
  if (files === 'path') return { path: listIn(fields.path) };
  const area = files.endsWith('project') ? 'project' : unquoted(fields.folder);
  return files.startsWith('inside') ? { inside: area } : { outside: area };
}

/** A rule about a safeguard's own hazards has no other purpose than to lift its card. */
export const canKeepSafeguards = ({ setting, kept }: RuleFields): boolean =>
  setting === 'allow' && !SAFEGUARDS.some((kind) => kept?.topics.includes(kind));

export function ruleOf(fields: RuleFields): PlacedRule {
  const { setting, name, where, kept, keepsSafeguards } = fields;
  const rule = {
    ...(kept ?? { topics: OPERATIONS[fields.operation].topics, ...conditionsOf(fields) }),
    name,
    setting,
    in: { anywhere: undefined, project: unquoted(fields.project), 'no-project': NO_PROJECT }[where],
    keep_safeguards: (canKeepSafeguards(fields) && keepsSafeguards) || undefined,
  };
  return { rule, role: fields.role || undefined };
}

function filesIn({ inside, outside }: EffectRuleDraft): Partial<RuleFields> {
  const area = inside ?? outside;
  if (area === undefined) return {};
  const side = inside === undefined ? 'outside' : 'inside';
  return area === 'project' ? { files: `${side}-project` } : { files: `${side}-folder`, folder: area };
}

function projectIn({ in: folder }: EffectRuleDraft): Partial<RuleFields> {
  if (folder === undefined) return {};
  return folder === NO_PROJECT ? { where: 'no-project' } : { where: 'project', project: folder };
}

export function fieldsOf({ rule, role }: PlacedRule): RuleFields {
  const typed = (items: string[] = []): string => items.join(', ');
  const operations = Object.keys(OPERATIONS) as RuleFields['operation'][];
  const fields: RuleFields = {
    ...blankFields(role),
    name: rule.name,
    setting: rule.setting,
    operation:
      operations.find((operation) => OPERATIONS[operation].topics.join() === rule.topics.join()) ?? 'read',
    path: typed(rule.path),
    method: typed(rule.method),
    host: typed(rule.host),
    program: typed(rule.program),
    keepsSafeguards: rule.keep_safeguards === true,
    ...filesIn(rule),
    ...projectIn(rule),
  };
  const isWhole = isSameRule(ruleOf(fields).rule, rule) && !subjectMistake(fields);
  return isWhole ? fields : { ...fields, kept: rule };
}

/** The text field that says what the rule is about, if the form shows one. */
export function subjectField({ kept, operation, files }: RuleFields): TypedField | undefined {
  if (kept) return undefined;
  if (operation === 'request') return 'host';
  if (operation === 'run') return 'program';
  if (files === 'path') return 'path';
  return files.endsWith('folder') ? 'folder' : undefined;
}

const WHEN_EMPTY: Partial<Record<TypedField, string>> = {
  path: 'Name a file or a folder, such as .env or ~/Documents.',
  folder: 'Name a folder, such as ~/code.',
  program: 'Name a program, such as docker or git push.',
};

/** A comma between quotes or braces would cut one name into two that match nothing. */
const SPLIT_NAME = /\{[^{}]*,[^{}]*\}|(?:^|,)\s*(["'])(?:(?!\1)[^,])*,/;

function subjectMistake(fields: RuleFields): string | undefined {
  const field = subjectField(fields);
  if (!field) return undefined;
  if (!listIn(fields[field])) return WHEN_EMPTY[field];
  if (field === 'folder' || !SPLIT_NAME.test(fields[field])) return undefined;
  return 'Every comma starts a new name. Write each one out, and put ? for a comma inside a name.';
}

/** The gate checks everything else, as it does for a rule that is written in YAML. */
export function mistakesIn(fields: RuleFields): Partial<Record<TypedField, string>> {
  const [field, message] = [subjectField(fields), subjectMistake(fields)];
  const lacksProject = fields.where === 'project' && unquoted(fields.project) === '';
  return {
    ...(field && message && { [field]: message }),
    ...(lacksProject && { project: 'Give the project’s whole path, such as ~/code/shop.' }),
  };
}

/** The field beside which to show the gate's refusal, which quotes the text that it is about. */
export function fieldToBlame(fields: RuleFields, refusal: string): TypedField | undefined {
  const quotesProject = fields.where === 'project' && refusal.includes(`"${unquoted(fields.project)}"`);
  return quotesProject ? 'project' : subjectField(fields);
}
