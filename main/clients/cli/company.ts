import { Argument, Option } from 'commander';
import { existsSync } from 'node:fs';
import { DIAL_SETTINGS, DIAL_SUMMARIES, TEMPLATES } from '../../protocol/company.ts';
import type { CompanyView, DialSetting, Offer, CompanyReview } from '../../protocol/company.ts';
import { Refusal } from '../../protocol/errors.ts';
import { plural, suggest, visibleJson, visibleLines } from '../../protocol/text.ts';
import { reviewWarnings } from '../../protocol/wording/hand-edits.ts';
import { readTextFile } from '../../system/files.ts';
import { CATALOG_OPTION, warningLines } from './policy.ts';
import { replayLines } from './replay-text.ts';
import { columns, indented, show, type AddCommands, type Shell } from './shell.ts';

interface Flags {
  json?: boolean;
  plan?: boolean;
  setting?: DialSetting;
}

function parseSetting(word: string): DialSetting {
  const setting = DIAL_SETTINGS.find((each) => each === word.toLowerCase());
  if (setting) return setting;
  throw new Refusal('usage', `There is no setting "${word}". ${suggest(word, DIAL_SETTINGS)}`);
}

const settingArgument = (): Argument =>
  new Argument('[setting]', DIAL_SETTINGS.join(', ')).argParser(parseSetting);
const settingOption = (): Option =>
  new Option('--setting <setting>', DIAL_SETTINGS.join(', ')).argParser(parseSetting);
/** A plan shows other agents' calls, so an agent may not ask for one. */
const planOption = ({ local }: Shell): Option =>
  new Option('--plan', 'show what would change, and stop').hideHelp(!local);

/** The name of a template or a draft holds neither a dot nor a slash. */
const isPath = (source: string): boolean => /[./\\]/.test(source);

const numbered = (lines: string[]): string[] =>
  lines.map((line, index) => `  ${index + 1}. ${line.replaceAll('\n', '\n       ')}`);

function describeOffers(heading: string, offers: Offer[]): string[] {
  const rows = offers.map(({ source, roles, apps }) => [
    source,
    plural(roles.length, 'role'),
    apps.join(', '),
  ]);
  return offers.length > 0 ? [heading, ...indented(columns(rows)), ''] : [];
}

function describeRoles({ roles }: CompanyView): string[] {
  const rows = roles.map(({ name, profile, grants, limits }) => {
    const apps = grants.map(({ app, verb }) => `${app} (${verb})`);
    return [`  ${name}`, profile, [...apps, ...limits].join(', ')];
  });
  return columns(rows);
}

function describeReview({ preview, ...review }: CompanyReview): string[] {
  if (!preview.ok) return preview.problems.map(({ message }) => message);
  const warnings = [...reviewWarnings(review), ...preview.warnings.map(({ message }) => message)];
  return [
    preview.diff || 'The policy stays as it is.',
    ...replayLines(preview),
    ...warnings.map((warning) => `Warning: ${warning}`),
  ];
}

async function found(shell: Shell, source: string, flags: Flags): Promise<void> {
  const spec = shell.local && isPath(source) ? readTextFile(source) : undefined;
  if (spec !== undefined) await shell.invoke('company.check', { name: source, text: spec });
  const input = { source, spec, setting: flags.setting };
  let reviewed: string | undefined;
  if (flags.plan || (shell.local && !flags.json)) {
    const { plan, problem } = await shell.invoke('company.plan', input);
    if (!plan) throw new Refusal('invalid_spec', problem ?? '');
    const { company, steps, notes, obstacle } = plan;
    show(shell, flags, plan, () => [
      ...describeReview(plan),
      '',
      `${company.name}, at ${company.setting}:`,
      ...describeRoles(company),
      '',
      'Founding will:',
      ...numbered(steps),
      ...notes,
      ...(obstacle && flags.plan ? [obstacle] : []),
    ]);
    if (flags.plan) return;
    reviewed = plan.fingerprint;
  }
  const company = await shell.invoke('company.found', { ...input, reviewed });
  show(shell, flags, company, () => [
    `${company.name} is founded, at ${company.setting}. Next:`,
    ...numbered(company.next.map(({ text, commands }) => [text, ...commands].join('\n'))),
  ]);
}

async function showDial(shell: Shell, flags: Flags): Promise<void> {
  const { company, settings } = await shell.invoke('company.status', {});
  const marked = (setting: DialSetting): string => `${setting === company?.setting ? '>' : ' '} ${setting}`;
  show(shell, flags, { company: company?.name ?? null, setting: company?.setting ?? null }, () => [
    company ? `${company.name} is at ${company.setting}.` : 'No company is founded. See `templates`.',
    ...columns(settings.map(({ setting, summary }) => [marked(setting), summary])),
  ]);
}

async function moveDial(shell: Shell, setting: DialSetting, flags: Flags): Promise<void> {
  let reviewed: string | undefined;
  if (flags.plan || (shell.local && !flags.json)) {
    const review = await shell.invoke('company.preview', { setting });
    show(shell, flags, review, () => describeReview(review));
    if (flags.plan) return;
    reviewed = review.fingerprint;
  }
  const moved = await shell.invoke('company.mode', { setting, reviewed });
  show(shell, flags, moved, () => [`The dial is at ${setting}. ${DIAL_SUMMARIES[setting]}`]);
}

/** `templates`, `found` and `mode`, which the `arcade` group has too. */
export const addFoundingCommands: AddCommands = (parent, shell) => {
  parent.subcommand('templates', "list the company templates, and your agents' drafts").shows(
    () => shell.invoke('company.templates', {}),
    ({ templates, drafts }) => [
      ...describeOffers('Templates', templates),
      ...describeOffers('Drafts', drafts),
      'Start one with `found NAME`.',
    ],
  );
  parent
    .subcommand('found', 'found a company: a policy, a profile for each role, a board and a schedule')
    .argument('<source>', shell.local ? 'a template, a draft or the path of a spec' : 'a template or a draft')
    .addArgument(settingArgument())
    .addOption(settingOption())
    .addOption(planOption(shell))
    .withJson()
    .action((source: string, setting: DialSetting | undefined, flags: Flags) =>
      found(shell, source, { ...flags, setting: setting ?? flags.setting }),
    );
  parent
    .subcommand('mode', "show or move the company's dial")
    .addArgument(settingArgument())
    .addOption(planOption(shell))
    .withJson()
    .action((setting: DialSetting | undefined, flags: Flags) =>
      setting ? moveDial(shell, setting, flags) : showDial(shell, flags),
    );
};

export const addCompanyCommands: AddCommands = (parent, shell) => {
  addFoundingCommands(parent, shell);
  if (!shell.local) return;
  parent
    .subcommand('company', 'work with a company spec, changing nothing')
    .subcommand('policy <spec>', 'print the policy that a spec file or a template gives')
    .addOption(settingOption())
    .option(...CATALOG_OPTION)
    .withJson()
    .action(async (name: string, flags: Flags & { catalog?: string }) => {
      const catalog = flags.catalog === undefined ? undefined : readTextFile(flags.catalog);
      const spec = TEMPLATES.includes(name) && !existsSync(name) ? name : { name, text: readTextFile(name) };
      const input = { spec, catalog, setting: flags.setting };
      const { text, data, warnings } = await shell.invoke('company.policy', input);
      for (const line of warningLines('the policy', warnings)) console.error(visibleLines(line));
      shell.print(flags.json ? visibleJson(data) : text.trimEnd());
    });
};
