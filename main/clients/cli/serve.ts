import { dirname } from 'node:path';
import { visible } from '../../protocol/text.ts';
import { readTextFile } from '../../system/files.ts';
import { requirePolicyFile } from './policy.ts';
import type { AddCommands, Shell } from './shell.ts';
import { hasTerminal, standardInput } from './standard-input.ts';
import { answerCardsInTerminal } from './terminal-cards.ts';
import { writeInBackground } from './terminal-output.ts';

/** Runs the gate until a signal ends it. */
async function serve(shell: Shell): Promise<void> {
  const stopped = new Promise((resolve) =>
    ['SIGINT', 'SIGTERM', 'SIGHUP'].forEach((signal) => process.on(signal, resolve)),
  );
  const inTerminal = hasTerminal();
  const output = writeInBackground();
  const { openService } = await import('../../gate/service.ts');
  const service = await openService({ env: shell.env, founderAt: inTerminal ? 'terminal' : 'nowhere' });
  try {
    service.founder.subscribe(
      (event) =>
        event.type === 'notice' &&
        console.log(`${inTerminal ? '\n' : ''}${visible(`${event.title}: ${event.body}`)}`),
    );
    console.log(`Countersign is listening at ${await service.listen()}.`);
    const halt = service.core.halt.current;
    if (halt && !inTerminal) console.log(visible(`All agents are halted. ${halt.reason}`));
    console.log(
      inTerminal
        ? 'Cards appear here. Type halt to stop all agents, or press Ctrl-C to quit.'
        : 'There is no terminal to show cards in, so a call that needs one is denied.',
    );
    const stopCards = inTerminal
      ? answerCardsInTerminal(service.founder, standardInput(), output)
      : undefined;
    await stopped;
    stopCards?.();
  } finally {
    await service.close();
    await new Promise((resolve) => output.write('', resolve));
  }
}

export const addServeCommands: AddCommands = (parent, shell) => {
  parent
    .command('serve')
    .description('run the gate with no desktop; cards are answered in this terminal')
    .action(() => serve(shell));
  parent
    .command('init')
    .description("set up an empty data folder, and print each profile's badge")
    .requiredOption('--policy <file>', 'the policy to put in force')
    .requiredOption('--profile <name...>', 'a profile to issue a badge for; repeat it for more')
    .option('--json', 'print JSON, as it always does')
    .action(async (options: { policy: string; profile: string[] }) => {
      requirePolicyFile(options.policy);
      const { initialise } = await import('../../gate/initialise.ts');
      const setup = {
        policy: readTextFile(options.policy),
        policyFolder: dirname(options.policy),
        profiles: options.profile,
      };
      shell.print(JSON.stringify({ badges: await initialise(shell.env, setup) }));
    });
};
