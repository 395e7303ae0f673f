// The command rules that are proposed beyond those that were seen, so that the next run may differ as these did.
import { isGitOverview } from '../effects/programs/git.ts';
import { essentialWords } from '../effects/programs/viewers.ts';
import { onlyLooks } from '../safeguards/programs/classify.ts';
import type { ProgramTables } from '../safeguards/programs/tables.ts';
import { formRuleText, GIT_OVERVIEW, slottedRuleText, unquoted, usualRuleText } from './command-rules.ts';
import { withOptionsSlot } from './display-options.ts';
import type { CommandFootprint, Observation } from './footprint.ts';
import { slotIn } from './forms/forms.ts';
import { GIT_HISTORY } from './forms/git.ts';
import type { CodeWork } from './learn-code.ts';
import type { NotedRule } from './mandate.ts';
import type { PathBase } from './path-rules.ts';
import { slotsFor } from './patterns.ts';
import { variesByRun } from './variation.ts';

interface Context {
  base: PathBase;
  tables: ProgramTables;
  code: CodeWork;
  /** The rule that is learned for a command. */
  ruleFor: (command: CommandFootprint) => NotedRule;
}

const rule = (text: string, note: string | undefined): NotedRule => ({ family: 'commands', text, note });

function formRules(observations: Observation[], { base, code, ruleFor }: Context): NotedRule[] {
  const uses = observations.flatMap(({ run, footprint }) =>
    footprint.commands.flatMap((command) =>
      command.by === 'arguments' && command.forms ? { run, command, text: ruleFor(command).text } : [],
    ),
  );
  // Which issue is commented on varies only if it did. In any other form, a number is part of a repository's name.
  const withNumberSlots = slotsFor(
    uses.flatMap(({ command }) => command.forms?.filter((form) => form.endsWith('<text>')) ?? []),
  );
  const byProgram = Map.groupBy(uses, ({ command }) => (command.usual ?? command.words)[0]);
  return [...byProgram.values()].flatMap((same) => {
    const holds = {
      always: true,
      varied: code.edits || variesByRun(same),
      studies: code.studies,
      edits: code.edits,
    };
    return same.flatMap(({ command }) => {
      const form = command.forms?.find((each) => holds[slotIn(each)?.when ?? 'varied']);
      return form
        ? rule(
            formRuleText(command, form.endsWith('<text>') ? withNumberSlots(form) : form, base),
            slotIn(form)?.note,
          )
        : [];
    });
  });
}

/** The analysis has its own table of options for some looking commands, and those need no slot. */
function optionsRules(commands: CommandFootprint[], { base, tables }: Context): NotedRule[] {
  const looks = commands.flatMap((command) => {
    if (command.by !== 'arguments' || command.forms) return [];
    const argv = command.words.map(unquoted);
    const words = withOptionsSlot(command.usual ?? command.words);
    return words && !essentialWords(argv) && onlyLooks(argv, tables) ? { ...command, usual: words } : [];
  });
  const slots = slotsFor(looks.map((command) => usualRuleText(command, base)));
  return looks.map((command) =>
    rule(slottedRuleText(command, base, slots), 'options that only choose how much is shown, and how'),
  );
}

function gitRules(commands: CommandFootprint[], { code }: Context): NotedRule[] {
  const looksAtGit = commands.some((used) => used.by === 'options' && isGitOverview(used.words, used.flags));
  const usesRepository = commands.some(
    (used) =>
      used.words[0] === 'git' || (used.by === 'arguments' && used.forms?.includes('gh <pull-requests>')),
  );
  return [
    ...(looksAtGit ? [{ family: 'commands', text: GIT_OVERVIEW } as const] : []),
    ...(code.studies && usesRepository ? [rule(`$ ${GIT_HISTORY}`, slotIn(GIT_HISTORY)?.note)] : []),
  ];
}

export function commandAllowances(observations: Observation[], context: Context): NotedRule[] {
  const commands = observations.flatMap(({ footprint }) => footprint.commands);
  return [
    ...formRules(observations, context),
    ...optionsRules(commands, context),
    ...gitRules(commands, context),
  ];
}
