// Looking at one part of one repository on GitHub, with a subcommand or through the API, and commenting there.
import { optionTable, readArguments } from '../../effects/options.ts';
import { isPlainJq } from '../../effects/programs/scripted-filters.ts';
import { essentialWords } from '../../effects/programs/viewers.ts';
import type { FormSubject } from './operands.ts';

const SUBCOMMANDS: [topic: string, command: RegExp][] = [
  ['pull-requests', /^pr (?:list|view|status|checks|diff)$/],
  ['issues', /^issue (?:list|view|status)$/],
  ['runs', /^run (?:list|view)$/],
  ['releases', /^release (?:list|view)$/],
];

/** Settings, keys, hooks, variables, logs and the contents of files belong to no topic. */
const API_PATHS: [topic: string, path: RegExp][] = [
  ['issues', /^(?:issues|labels|milestones)(?:\/|$)/],
  ['pull-requests', /^pulls(?:\/|$)|^issues\/\d+\/(?:comments|timeline|events)$/],
  ['runs', /^actions\/(?:runs(?:\/\d+(?:\/jobs)?)?|jobs\/\d+|workflows(?:\/[^/]+(?:\/runs)?)?)$/],
  ['releases', /^(?:releases(?:\/(?:latest|\d+|tags\/.+))?|tags)$/],
  ['commits', /^(?:commits|compare)(?:\/|$)|^branches(?:\/[^/]+)?$/],
];
/** The checks of a commit are those of its pull request and of its runs too. */
const CHECKS =
  /^(?:commits\/[^/]+\/(?:check-runs|check-suites|status|statuses)|check-runs\/\d+(?:\/annotations)?)$/;

const REPOSITORY = /^[\w.-]+\/[\w.-]+$/;
const OWN_REPOSITORY = '{owner}/{repo}';
const API_ADDRESS = /^\/?repos\/([^/]+\/[^/]+)\/((?:[\w.-]|<n>|\/)+)(?:\?[\w=&,.:+-]*)?$/;
/** A number, a branch or a tag. An address, or `owner/name#1`, would lead to another repository. */
const ITEM = /^(?:<n>|\w[\w./-]*)$/;

function formsFor(topics: string[], repository: string): string[] {
  if (repository === OWN_REPOSITORY) return topics.map((topic) => `gh <${topic}>`);
  return REPOSITORY.test(repository) ? topics.map((topic) => `gh <${topic}> --repo ${repository}`) : [];
}

const topicsOf = (table: [string, RegExp][], text: string): string[] =>
  table.filter(([, pattern]) => pattern.test(text)).map(([topic]) => topic);

function apiForms(address: string): string[] {
  const [, repository, path] = API_ADDRESS.exec(address) ?? [];
  if (!repository || !path || /(?:^|\/)\.\.?(?:[/?]|$)/.test(address)) return [];
  const topics = CHECKS.test(path)
    ? ['pull-requests', 'runs', 'commits']
    : topicsOf(API_PATHS, path.replaceAll('<n>', '1'));
  return formsFor(topics, repository);
}

const COMMENT = optionTable('-fXq= --raw-field= --method= --jq= --silent');
const COMMENTS_ADDRESS =
  /^\/?(repos\/[\w.-]+\/[\w.-]+\/(?:issues\/\d+\/comments|pulls\/\d+\/comments\/\d+\/replies))$/;

/** A comment's text is new every time, as that of `gh pr comment` is. `-F` is left out, since it can read a file. */
function commentForms(args: string[]): string[] {
  const parsed = readArguments(args, COMMENT);
  const fields = parsed.values('-f', '--raw-field');
  const address = COMMENTS_ADDRESS.exec(parsed.operands.join(' '))?.[1];
  const isComment =
    parsed.understood &&
    fields.length === 1 &&
    fields.every((field) => field.startsWith('body=')) &&
    parsed.values('-X', '--method').every((method) => method === 'POST') &&
    parsed.values('-q', '--jq').every(isPlainJq);
  return address && isComment ? [`gh api ${address} -f body=<text>`] : [];
}

export function ghForms({ argv }: FormSubject): string[] {
  const comment = argv[1] === 'api' ? commentForms(argv.slice(2)) : [];
  if (comment.length > 0) return comment;
  const [, group, ...rest] = essentialWords(argv) ?? [];
  if (group === 'api') return rest.length === 1 ? apiForms(rest[0] ?? '') : [];
  const namesRepository = rest.at(-2) === '--repo';
  const [action, ...items] = namesRepository ? rest.slice(0, -2) : rest;
  if (items.length > 1 || !items.every((item) => ITEM.test(item))) return [];
  const repository = namesRepository ? (rest.at(-1) ?? '') : OWN_REPOSITORY;
  return formsFor(topicsOf(SUBCOMMANDS, `${group} ${action}`), repository);
}
