// Turns observed calls into a mandate. The same observations, in any order of runs, give the same mandate.
import type { Disk } from '../effects/disk.ts';
import type { Contact } from '../effects/effects.ts';
import type { ProgramTables } from '../safeguards/programs/tables.ts';
import { check, compileMandate, pathBaseOf, needsNoRule } from './check.ts';
import { optionRuleText, slottedRuleText, usualRuleText } from './command-rules.ts';
import type { CommandFootprint, Observation } from './footprint.ts';
import { requestText } from './host-rules.ts';
import { codeWorkIn, editingBudget } from './learn-code.ts';
import { commandAllowances } from './learn-commands.ts';
import { misplacedOutputs, pathLearner, type PathUse } from './learn-paths.ts';
import { changesFiles, ruleKey, sortRules, unseenRule, withHeadroom } from './mandate.ts';
import type { Mandate, NotedRule, MandateRule, RuleName } from './mandate.ts';
import { folderOf, inFolder, placeOf, type PathBase } from './path-rules.ts';
import { slotsFor } from './patterns.ts';
import { promptRules } from './prompt.ts';
import { budgetNeeded, chargeFor, newRun, spend, type RunState } from './run.ts';
import { isSecretPath } from './secret-paths.ts';
import { exactRule, familyOf, type Violation } from './violation.ts';

export interface LearnOptions {
  job: string;
  workdir: string;
  /** The job's prompt, as it was when watching began. */
  prompt?: string;
  /** Used only to follow the links in `workdir`. */
  disk: Disk;
  /** They say which commands only look. */
  tables: ProgramTables;
}

export interface Proposal {
  mandate: Mandate;
  /** What the job was seen to do and would be blocked from: reading credentials, running what it wrote. */
  leftOut: Violation[];
}

const SCRATCH_FILES = 2;
const QUIET_RUNS = 2;
/** A job that reads from this many folders of one host, as a link checker does, is reading the whole site. */
const FOLDERS_FOR_A_SITE = 5;

function usesIn({ footprint, run }: Observation, base: PathBase): PathUse[] {
  return footprint.files.flatMap(({ access, path, tree = false, moved }) => {
    const place = placeOf(path, base);
    return access === 'run' || isSecretPath(place)
      ? []
      : [{ family: familyOf(access, moved), access, place, tree, run }];
  });
}

function commandLearner(commands: CommandFootprint[], base: PathBase) {
  const slots = slotsFor(
    commands.flatMap((command) => (command.by === 'arguments' ? usualRuleText(command, base) : [])),
  );
  const byWords = Map.groupBy(
    commands.filter((command) => command.by === 'options'),
    ({ words }) => words.join(' '),
  );
  const merged = new Map(
    [...byWords].map(([words, same]) => [words, [...new Set(same.flatMap(({ flags }) => flags))].sort()]),
  );
  return (command: CommandFootprint): NotedRule => {
    if (command.by === 'arguments')
      return { family: 'commands', text: slottedRuleText(command, base, slots) };
    const flags = merged.get(command.words.join(' ')) ?? [];
    return { family: 'commands', text: optionRuleText({ words: command.words, flags }) };
  };
}

function requestLearner(requests: Contact[]): (request: Contact) => NotedRule {
  const byTarget = Map.groupBy(requests, ({ method, host }) => `${method} ${host}`);
  const learned = new Map<Contact, Contact>();
  for (const same of byTarget.values()) {
    const slots = slotsFor(same.map(({ path }) => path));
    // Only reading is widened, and never around a secret such as a webhook's address.
    const mayWiden =
      /^(?:GET|HEAD)$/.test(same[0]?.method ?? '') && !same.some(({ path }) => path.includes('<secret:'));
    const parents = slotsFor(same.map(({ path }) => folderOf(path)));
    const byParent = Map.groupBy(same, ({ path }) => parents(folderOf(path)));
    const patterns = [...byParent].flatMap(([parent, siblings]) => {
      const isFolder = new Set(siblings.map(({ path }) => slots(path))).size >= (parent === '/' ? 3 : 2);
      const wide = byParent.size >= FOLDERS_FOR_A_SITE ? '/**' : isFolder && inFolder(parent, '*');
      return siblings.map((request) => ({ request, path: (mayWiden && wide) || slots(request.path) }));
    });
    for (const [path, alike] of Map.groupBy(patterns, (pattern) => pattern.path)) {
      const query = [...new Set(alike.flatMap(({ request }) => request.query))].sort();
      for (const { request } of alike) learned.set(request, { ...request, path, query });
    }
  }
  return (request) => ({ family: 'hosts', text: requestText(learned.get(request) ?? request) });
}

/** Counts, for each rule, the calls that needed it. */
function withEvidence(
  observations: Observation[],
  needs: (observation: Observation) => NotedRule[],
): MandateRule[] {
  const rules = new Map<string, MandateRule>();
  for (const observation of observations) {
    for (const [key, needed] of new Map(needs(observation).map((rule) => [ruleKey(rule), rule]))) {
      const rule = rules.get(key) ?? unseenRule(needed);
      if (needed.note && rule.note && needed.note < rule.note) rule.note = needed.note;
      rule.seen++;
      if (observation.fromHistory) rule.fromHistory++;
      rules.set(key, rule);
    }
  }
  return [...rules.values()];
}

const runsOf = (observations: Observation[]): Observation[][] => [
  ...Map.groupBy(observations, ({ run }) => run).values(),
];

/** What `mandate` would have blocked had every call still gone ahead, and what each run then spent. */
export function replay(mandate: Mandate, observations: Observation[], disk: Disk, isConfined = false) {
  const compiled = compileMandate(mandate, disk);
  const violations: Violation[] = [];
  const spent = runsOf(observations).map((calls) => {
    const run = newRun(compiled.base.workdir);
    for (const { footprint } of calls) {
      violations.push(...check(compiled, footprint, run, isConfined));
      spend(run, chargeFor(footprint, run));
    }
    return run;
  });
  return { violations, spent };
}

/** Adds those of `candidates` that allow something new. */
function withUnseen(
  mandate: Mandate,
  candidates: RuleName[],
  origin: MandateRule['origin'],
  disk: Disk,
): Mandate {
  const { paths } = compileMandate(mandate, disk);
  const isNew = ({ family, text }: RuleName): boolean =>
    !paths.write.covers(text) &&
    !(family !== 'write' && paths.create.covers(text)) &&
    !(family === 'read' && paths.read.covers(text));
  const added = candidates.filter(isNew).map((rule) => unseenRule({ ...rule, origin }));
  return { ...mandate, rules: sortRules([...mandate.rules, ...added]) };
}

export function learn(
  observations: Observation[],
  { job, workdir, prompt = '', disk, tables }: LearnOptions,
): Proposal {
  const base = pathBaseOf(workdir, disk);
  const footprints = observations.map(({ footprint }) => footprint);
  const uses = observations.flatMap((observation) => usesIn(observation, base));
  const ran = footprints.flatMap(({ files }) => files.filter(({ access }) => access === 'run'));
  const scripts = [...new Set(ran.map(({ path }) => placeOf(path, base)))];
  const forPath = pathLearner(uses, scripts);
  const commands = footprints.flatMap((footprint) => footprint.commands);
  const forCommand = commandLearner(commands, base);
  const forRequest = requestLearner(footprints.flatMap(({ requests }) => requests));
  const isIncidental = ({ family }: PathUse): boolean => family === 'list' || family === 'create';

  const rules = withEvidence(observations, (observation) => {
    const { footprint } = observation;
    return [
      ...(needsNoRule(footprint.tool) ? [] : [{ family: 'tools', text: footprint.tool } as const]),
      ...usesIn(observation, base)
        .filter((use) => !isIncidental(use))
        .flatMap(forPath),
      ...footprint.commands.map(forCommand),
      ...footprint.requests.map(forRequest),
      ...[(footprint.unanalysable && exactRule(footprint, base)) || []].flat(),
    ];
  });
  const runs = runsOf(observations);
  let mandate: Mandate = {
    job,
    workdir: base.workdir,
    observedRuns: runs.length,
    historyRuns: runs.filter((calls) => calls.some(({ fromHistory }) => fromHistory)).length,
    rules,
    maxWritesPerRun: null,
    maxScratchFilesPerRun: 0,
  };

  // Listing and making folders mostly follow from the other rules, and get their own only where they do not.
  const { violations, spent } = replay(mandate, observations, disk);
  const lacking = new Set(violations.map(({ family, subject }) => `${family} ${subject}`));
  const isLacking = (use: PathUse): boolean => isIncidental(use) && lacking.has(`${use.family} ${use.place}`);
  const stillNeeded = (observation: Observation) => usesIn(observation, base).filter(isLacking);
  rules.push(...withEvidence(observations, (observation) => stillNeeded(observation).flatMap(forPath)));

  const code = codeWorkIn(observations, uses, scripts, base);
  const allowances = [
    ...code.allowances,
    ...commandAllowances(observations, { base, tables, code, ruleFor: forCommand }),
  ];
  rules.push(...allowances.map((rule) => unseenRule({ ...rule, origin: 'allowance' })));

  const inputs = new Set(uses.filter(({ family }) => family === 'read').map(({ place }) => place));
  const named = promptRules(prompt, base).filter(
    ({ family, text }) => family === 'read' || !inputs.has(text),
  );
  mandate = withUnseen(withUnseen(mandate, named, 'prompt', disk), misplacedOutputs(uses), 'allowance', disk);

  const writes = mandate.rules.some(({ family }) => changesFiles(family));
  const most = (measure: (run: RunState) => number): number =>
    spent.reduce((max, run) => Math.max(max, measure(run)), 0);
  const budgetFor = code.edits ? editingBudget : withHeadroom;
  mandate.maxWritesPerRun = writes ? budgetFor(Math.max(1, most(budgetNeeded))) : 0;
  const deletes = most((run) => run.deletes);
  if (deletes > 0) mandate.maxDeletesPerRun = withHeadroom(deletes);
  mandate.maxScratchFilesPerRun = writes ? SCRATCH_FILES : 0;
  const blocked = replay(mandate, observations, disk).violations;
  const leftOut = new Map(blocked.map((violation) => [violation.message, violation]));
  return { mandate, leftOut: [...leftOut.keys()].sort().flatMap((message) => leftOut.get(message) ?? []) };
}

/** Whether the last two runs did nothing that a mandate from the runs before them would block. Oldest first. */
export function hasSettled(observations: Observation[], options: LearnOptions): boolean {
  const runs = runsOf(observations);
  if (runs.length <= QUIET_RUNS) return false;
  const { mandate, leftOut } = learn(runs.slice(0, -QUIET_RUNS).flat(), options);
  const unlearnable = new Set(leftOut.map(({ cause }) => cause));
  const { violations } = replay(mandate, runs.slice(-QUIET_RUNS).flat(), options.disk);
  return violations.every(({ cause }) => unlearnable.has(cause));
}
