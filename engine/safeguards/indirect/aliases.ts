// The aliases of git and gh, and the commands that git runs for its user.
import { optionTable, readArguments } from '../../effects/options.ts';
import { absolute } from '../../effects/paths.ts';
import { findUpwards } from '../../effects/upwards.ts';
import { tableOf } from '../../table.ts';
import { commandLine, splitWords } from '../../text/words.ts';
import { membersOf, textsIn, yamlMembers } from './documents.ts';
import { readGitConfig } from './git-config.ts';
import type { Lead, LeadFinder } from './lead.ts';

/** No alias can take the name of a built-in command, so the usual ones need no look at the settings. */
const GIT_COMMANDS = new Set(
  `add am apply bisect blame branch cat-file check-ignore checkout cherry-pick clean clone commit config describe diff
  fetch for-each-ref grep init log ls-files ls-remote ls-tree merge merge-base mv pull push rebase reflog remote reset
  restore rev-list rev-parse revert rm shortlog show stash status submodule switch tag worktree`.split(/\s+/),
);
const GIT_OPTIONS = optionTable('-Cc= --git-dir= --work-tree= --namespace= --config-env=');
const GH_COMMANDS = new Set(
  `api auth browse cache codespace config extension gist issue label org pr project release repo run search secret
  status variable workflow`.split(/\s+/),
);

/** The options whose value git hands to a shell, by subcommand. */
const COMMAND_OPTIONS = tableOf({
  rebase: optionTable('-x= --exec='),
  difftool: optionTable('-x= --extcmd='),
  'clone fetch pull ls-remote': optionTable('--upload-pack='),
  'filter-branch': optionTable(
    '--setup= --env-filter= --tree-filter= --index-filter= --msg-filter= --commit-filter=',
  ),
});
const COMMAND_SETTING =
  /^(?:core\.(?:pager|editor|fsmonitor|sshcommand)|sequence\.editor|diff\.external|pager\..*|.*\.(?:helper|textconv|cmd|clean|smudge))$/;
const COMMAND_VARIABLES = [
  'GIT_PAGER',
  'GIT_EDITOR',
  'GIT_SEQUENCE_EDITOR',
  'GIT_EXTERNAL_DIFF',
  'GIT_SSH_COMMAND',
];

function settingsGiven(given: string[], variables: Record<string, string>): Map<string, string> {
  const pairs = given.map((setting) => /^([^=]*)=?(.*)/s.exec(setting)?.slice(1) ?? []);
  for (const [name, key] of Object.entries(variables))
    if (name.startsWith('GIT_CONFIG_KEY_')) pairs.push([key, variables[name.replace('KEY', 'VALUE')] ?? '']);
  return new Map(pairs.map(([key = '', value = '']) => [key.toLowerCase(), value]));
}

function commandsRunBy([subcommand = '', ...args]: string[]): string[] {
  const table = COMMAND_OPTIONS.get(subcommand);
  if (table) return readArguments(args, table).values(...table.keys());
  if (subcommand === 'bisect' && args[0] === 'run') return [commandLine(args.slice(1))];
  if (subcommand !== 'submodule' || !args.includes('foreach')) return [];
  const [first = '', ...rest] = readArguments(
    args.slice(args.indexOf('foreach') + 1),
    new Map(),
    true,
  ).operands;
  return [`${first} ${commandLine(rest)}`];
}

export const gitLeads: LeadFinder = (run, { disk, aliases }) => {
  const global = readArguments(run.argv.slice(1), GIT_OPTIONS, true);
  const [subcommand = '', ...args] = global.operands;
  const folder = global.values('-C').reduce((from, to) => absolute(to, from), run.folder);
  const settings = settingsGiven(global.values('-c'), run.variables);
  const configured = [
    ...settings
      .entries()
      .flatMap(([key, value]) => (COMMAND_SETTING.test(key) ? [value.replace(/^!/, '')] : [])),
    ...COMMAND_VARIABLES.flatMap((name) => run.variables[name] ?? []),
    // That git uses ssh with a key of the founder's choosing is no news.
  ].filter((text) => !/^ssh [^;&|`$]*$/.test(text));
  const leads: Lead[] = [...configured, ...commandsRunBy(global.operands)].map((text) => ({
    shell: { text, folder },
  }));

  const defined = subcommand === 'config' ? args.findIndex((word) => /^alias\./i.test(word)) : -1;
  const [key, definition] = defined < 0 ? [] : args.slice(defined);
  if (key && definition) aliases.set(`git ${key.toLowerCase()}`, definition);
  if (subcommand === '' || GIT_COMMANDS.has(subcommand)) return leads;

  const name = `alias.${subcommand.toLowerCase()}`;
  const given = settings.get(name) ?? aliases.get(`git ${name}`);
  const alias = given ?? readGitConfig(folder, disk).get(name);
  if (alias === undefined) return leads;
  const options = run.argv.slice(0, -global.operands.length);
  if (!alias.startsWith('!'))
    return [...leads, { argv: [...options, ...(splitWords(alias) ?? []), ...args] }];
  const top = findUpwards(['.git'], folder, disk)?.folder ?? folder;
  const text = alias.slice(1) + (args.length > 0 ? ' "$@"' : '');
  return [
    ...leads,
    { shell: { text, folder: top, args: ['git', ...args] }, isFromDisk: given === undefined },
  ];
};

export const ghLeads: LeadFinder = ({ argv: [, name = '', ...args] }, sources) => {
  if (name === 'alias' && args[0] === 'set') {
    const parsed = readArguments(args.slice(1), new Map());
    const [alias, expansion] = parsed.operands;
    if (expansion) sources.aliases.set(`gh ${alias}`, (parsed.has('-s', '--shell') ? '!' : '') + expansion);
    return [];
  }
  if (name === '' || name.startsWith('-') || GH_COMMANDS.has(name)) return [];
  const stored = sources.textOf(`${sources.disk.home}/.config/gh/config.yml`)?.text ?? '';
  const aliases = stored.includes(name) ? membersOf(yamlMembers(stored, sources).get('aliases')) : undefined;
  const [alias] = textsIn(sources.aliases.get(`gh ${name}`) ?? aliases?.get(name));
  if (alias === undefined) return [];
  if (alias.startsWith('!')) return [{ shell: { text: alias.slice(1), args: ['gh', ...args] } }];
  const words = (splitWords(alias) ?? []).map((word) =>
    word.replace(/\$(\d)/g, (_, place) => args[place - 1] ?? ''),
  );
  const placed = new Set(alias.match(/\$\d/g)).size;
  return [{ argv: ['gh', ...words, ...args.slice(placed)] }];
};
