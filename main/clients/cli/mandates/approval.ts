// The commands that approve a mandate, confine its job and name its ships.
import { Refusal } from '../../../protocol/errors.ts';
import { MOST_SHIPS_A_RUN, type TermsChoice } from '../../../protocol/mandates.ts';
import { visible, visibleLines } from '../../../protocol/text.ts';
import { show, type AddCommands, type JsonFlag } from '../shell.ts';
import { jobState, shipLines } from './text.ts';

type ApproveFlags = JsonFlag & { observe?: boolean; confine?: boolean; ship?: string[] };

/** Each is `NAME` or `NAME=TIMES`. */
function shipsIn(words: string[] = []): TermsChoice['ships'] {
  if (words.length === 0) return undefined;
  return words.map((word) => {
    const [, name = word, times = '1'] = /^(.+)=(-?[\d.]+)$/s.exec(word) ?? [];
    const perRun = Number(times);
    if (Number.isInteger(perRun) && perRun >= 0 && perRun <= MOST_SHIPS_A_RUN) return { name, perRun };
    throw new Refusal('usage', `A ship can be named 0 to ${MOST_SHIPS_A_RUN} times a run, and not ${times}.`);
  });
}

export const addApprovalCommands: AddCommands = (mandate, shell) => {
  mandate
    .subcommand('approve <job>', 'ask the founder to approve the pending mandate, and enforce it')
    .withJson()
    .option('--observe', 'only observe: record drift, and block nothing')
    .option(
      '--confine',
      'run its shell commands in the sandbox (the default for a first mandate, where possible)',
    )
    .option('--no-confine', 'run them unconfined')
    .option(
      '--ship <name[=times]>',
      'let a ship run without a card, once or so many times a run (repeatable)',
      (word: string, earlier: string[] = []) => [...earlier, word],
    )
    .action(async (job: string, { observe, confine, ship, ...options }: ApproveFlags) => {
      const { shown } = await shell.invoke('mandate.status', { job });
      const input = { job, observe, confine, ships: shipsIn(ship), sha256: shown?.sha256 };
      const { diff, lines, warnings } = await shell.invoke('mandate.previewApproval', input);
      const notes = [...lines, ...warnings.map((warning) => `Warning: ${warning}`)].map(visible);
      if (!options.json) shell.print([visibleLines(diff.trimEnd()), ...notes].join('\n'));
      const summary = await shell.invoke('mandate.approve', input);
      show(shell, options, summary, () => [jobState(summary)]);
    });
  for (const [name, confine, description] of [
    ['confine', true, "ask the founder to run a job's shell commands in the sandbox"],
    ['unconfine', false, 'ask the founder to stop confining it'],
  ] as const) {
    mandate
      .subcommand(`${name} <job>`, description)
      .withJson()
      .action(async (job: string, options: JsonFlag) => {
        const { warnings } = await shell.invoke('mandate.previewAmendment', { job, confine });
        if (!options.json) for (const warning of warnings) shell.print(`Warning: ${visible(warning)}`);
        const summary = await shell.invoke('mandate.amend', { job, confine });
        show(shell, options, summary, () => [jobState(summary)]);
      });
  }
  mandate
    .subcommand(
      'ships <job> [name[=times]...]',
      'list the ships that may run without a card, or ask the founder to name some (=0 takes one out)',
    )
    .withJson()
    .action(async (job: string, words: string[], options: JsonFlag) => {
      const ships = shipsIn(words);
      if (ships) await shell.invoke('mandate.amend', { job, ships });
      const detail = await shell.invoke('mandate.status', { job });
      show(shell, options, detail.terms?.ships ?? [], () => shipLines(detail));
    });
};
