import { dirname } from 'node:path';
import { visible } from '../../protocol/text.ts';
import { requirePolicy } from './policy.ts';
import type { AddLocalCommands, Shell } from './shell.ts';
import { untilInterrupted } from './signals.ts';
import type { Launcher } from '../launcher.ts';
import { hasTerminal, standardInput } from './standard-input.ts';
import { answerCardsInTerminal, terminalDevice } from './terminal-cards.ts';
import { writeInBackground } from './terminal-output.ts';

/** Runs the gate until a signal ends it. */
async function serve({ env }: Shell, launcher: Launcher): Promise<void> {
  const stopped = untilInterrupted();
  const inTerminal = hasTerminal();
  const output = writeInBackground();
  const gate = await launcher.openGate(env);
  const founder = gate.connect(terminalDevice());
  try {
    founder.subscribe(
      (event) =>
        event.type === 'notice' &&
        console.log(`${inTerminal ? '\n' : ''}${visible(`${event.title}: ${event.body}`)}`),
    );
    console.log(`Countersign is listening at ${await gate.listen()}.`);
    const halt = (await founder.invoke('status', {})).halt;
    if (halt && !inTerminal) console.log(visible(`All agents are halted. ${halt.reason}`));
    console.log(
      inTerminal
        ? 'Cards appear here. Type halt to stop all agents, or press Ctrl-C to quit.'
        : 'There is no terminal to show cards in, so a call that needs one is denied.',
    );
    const stopCards = inTerminal ? answerCardsInTerminal(founder, standardInput(), output) : undefined;
    await stopped;
    stopCards?.();
  } finally {
    await gate.close();
    await new Promise((resolve) => output.write('', resolve));
  }
}

export const addServeCommands: AddLocalCommands = (parent, shell, launcher) => {
  parent
    .command('serve')
    .description('run the gate with no desktop; cards are answered in this terminal')
    .action(() => serve(shell, launcher));
  parent
    .command('init')
    .description("set up an empty data folder, and print each profile's badge")
    .requiredOption('--policy <file>', 'the policy to put in force')
    .requiredOption('--profile <name...>', 'a profile to issue a badge for; repeat it for more')
    .option('--json', 'print JSON, as it always does')
    .action(async (options: { policy: string; profile: string[] }) => {
      const { text } = await requirePolicy(shell, options.policy);
      const setup = {
        policy: text,
        policyFolder: dirname(options.policy),
        profiles: options.profile,
      };
      shell.print(JSON.stringify({ badges: await launcher.initialise(shell.env, setup) }));
    });
};
