import { Argument, Option } from 'commander';
import { existsSync } from 'node:fs';
import { generatePolicy } from '../../../engine/company/generate.ts';
import { editWarnings } from '../../../engine/company/hand-edits.ts';
import { parsePolicyData } from '../../../engine/company/policy-text.ts';
import { DIAL_SUMMARIES, DIAL_SETTINGS, type DialSetting } from '../../../engine/company/dial.ts';
import { Refusal } from '../../protocol/errors.ts';
import { loadPolicy } from '../../../engine/policy/load.ts';
import { plural, suggest, visibleJson } from '../../protocol/text.ts';
import { CATALOG_OPTION, readCatalogOption, warnOfDoubts } from './policy.ts';
import { replayLines } from './replay-text.ts';
import { columns, show, type AddCommands, type Shell } from './shell.ts';
import { readTextFile } from '../../system/files.ts';
import { requireSpec } from '../../features/company/library.ts';
import { templateText } from '../../features/company/templates.ts';
import { TEMPLATES, type CompanyView, type Offer, type Review } from '../../protocol/company.ts';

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
/** A plan shows other agents' calls, so a badge is refused it. */
const planOption = ({ local }: Shell): Option =>
  new Option('--plan', 'show what would change, and stop').hideHelp(!local);

/** A slug holds neither a dot nor a slash. */
const isPath = (source: string): boolean => /[./\\]/.test(source);

const numbered = (lines: string[]): string[] =>
  lines.map((line, index) => `  ${index + 1}. ${line.replaceAll('\n', '\n       ')}`);

function describeOffers(heading: string, offers: Offer[]): string[] {
  const rows = offers.map(({ source, roles, apps }) => [
    `  ${source}`,
    plural(roles.length, 'role'),
    apps.join(', '),
  ]);
  return offers.length > 0 ? [heading, ...columns(rows), ''] : [];
}

function describeRoles({ roles }: CompanyView): string[] {
  return columns(
    roles.map(({ name, profile, grants, limits }) => [
      `  ${name}`,
      profile,
      grants
        .map(({ app, verb }) => `${app} (${verb})`)
        .concat(limits)
        .join(', '),
    ]),
  );
}

function describeReview({ preview, edits, warnings }: Review): string[] {
  if (!preview.ok) return preview.problems.map(({ message }) => message);
  return [
    preview.diff || 'The policy stays as it is.',
    ...replayLines(preview),
    ...[...editWarnings(edits), ...warnings, ...preview.warnings.map(({ message }) => message)].map(
      (warning) => `Warning: ${warning}`,
    ),
  ];
}

async function found(shell: Shell, source: string, flags: Flags): Promise<void> {
  const spec = shell.local && isPath(source) ? readTextFile(source) : undefined;
  if (spec !== undefined) requireSpec(spec, undefined, { file: source });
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
  show(shell, flags, { company: company?.name ?? null, setting: company?.setting ?? null }, () => [
    company ? `${company.name} is at ${company.setting}.` : 'No company is founded. See `templates`.',
    ...columns(
      settings.map(({ setting, summary }) => [
        `${setting === company?.setting ? '>' : ' '} ${setting}`,
        summary,
      ]),
    ),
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
  parent
    .command('templates')
    .description("list the company templates, and your agents' drafts")
    .option('--json', 'print JSON')
    .action(async (flags: Flags) => {
      const offers = await shell.invoke('company.templates', {});
      show(shell, flags, offers, () => [
        ...describeOffers('Templates', offers.templates),
        ...describeOffers('Drafts', offers.drafts),
        'Start one with `found NAME`.',
      ]);
    });
  parent
    .command('found')
    .description('found a company: a policy, a profile for each role, a board and a schedule')
    .argument('<source>', shell.local ? 'a template, a draft or the path of a spec' : 'a template or a draft')
    .addArgument(settingArgument())
    .addOption(settingOption())
    .addOption(planOption(shell))
    .option('--json', 'print JSON')
    .action((source: string, setting: DialSetting | undefined, flags: Flags) =>
      found(shell, source, { ...flags, setting: setting ?? flags.setting }),
    );
  parent
    .command('mode')
    .description("show or move the company's dial")
    .addArgument(settingArgument())
    .addOption(planOption(shell))
    .option('--json', 'print JSON')
    .action((setting: DialSetting | undefined, flags: Flags) =>
      setting ? moveDial(shell, setting, flags) : showDial(shell, flags),
    );
};

export const addCompanyCommands: AddCommands = (parent, shell) => {
  addFoundingCommands(parent, shell);
  if (!shell.local) return;
  parent
    .command('company')
    .description('work with a company spec, changing nothing')
    .command('policy <spec>')
    .description('print the policy that a spec file or a template gives')
    .addOption(settingOption())
    .option(...CATALOG_OPTION)
    .option('--json', 'print JSON')
    .action((source: string, flags: Flags & { catalog?: string }) => {
      const catalog = readCatalogOption(flags.catalog);
      const text =
        TEMPLATES.includes(source) && !existsSync(source) ? templateText(source) : readTextFile(source);
      const spec = requireSpec(text, catalog, { file: source });
      const setting = flags.setting ?? spec.setting;
      if (setting === 'strict' && !catalog)
        throw new Refusal(
          'no_catalog',
          'The strict setting pins each tool by name. Give the tools with --catalog FILE.',
        );
      const policy = generatePolicy(spec, setting, catalog);
      warnOfDoubts(loadPolicy(policy, { synced: catalog, accepted: true }), 'the policy');
      shell.print(flags.json ? visibleJson(parsePolicyData(policy)) : policy.trimEnd());
    });
};
