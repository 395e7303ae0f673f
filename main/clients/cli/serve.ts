import { dirname } from 'node:path';
import type { ListedDevice } from '../../protocol/devices.ts';
import { describeSecretStore } from '../../protocol/secrets.ts';
import { listOf, visible } from '../../protocol/text.ts';
import { logError } from '../../system/log.ts';
import { requirePolicy } from './policy.ts';
import type { AddCommands, LocalShell } from './shell.ts';
import { untilInterrupted } from './signals.ts';
import { hasTerminal, standardInput } from './standard-input.ts';
import { answerCardsInTerminal, terminalDevice } from './terminal-cards.ts';
import { writeInBackground } from './terminal-output.ts';

function whereCardsGo(inTerminal: boolean, devices: ListedDevice[]): string {
  const names = listOf(devices.map(({ name }) => name));
  if (inTerminal)
    return `Cards appear here${names && `, and on ${names}`}. Type halt to stop all agents, or press Ctrl-C to quit.`;
  return names
    ? `Cards go to ${names}.`
    : 'There is no terminal to show cards in, so a call that needs one is denied until a device is paired.';
}

/** Runs the gate until a signal ends it. */
async function serve({ env, launcher }: LocalShell): Promise<void> {
  const stopped = untilInterrupted();
  const inTerminal = hasTerminal();
  const output = writeInBackground();
  const gate = await launcher.openGate(env);
  const founder = gate.connect(terminalDevice());
  try {
    founder.subscribe((event) => {
      if (event.type !== 'notice') return;
      console.log(`${inTerminal ? '\n' : ''}${visible(`${event.title}: ${event.body}`)}`);
    });
    console.log(`Countersign is listening at ${await gate.listen()}.`);
    // Not awaited: a locked keychain must not hold up the cards.
    founder
      .invoke('secrets.store', {})
      .then(({ store }) => store === 'keychain' || console.log(describeSecretStore(store)), logError);
    const halt = (await founder.invoke('status', {})).halt;
    if (halt && !inTerminal) console.log(visible(`All agents are halted. ${halt.reason}`));
    const { devices } = await founder.invoke('devices.list', {});
    console.log(whereCardsGo(inTerminal, devices));
    const stopCards = inTerminal ? answerCardsInTerminal(founder, standardInput(), output) : undefined;
    await stopped;
    stopCards?.();
  } finally {
    await gate.close();
    await new Promise((resolve) => output.write('', resolve));
  }
}

export const addServeCommands: AddCommands<LocalShell> = (parent, shell) => {
  parent
    .subcommand(
      'serve',
      'run the gate with no desktop; cards are answered in this terminal, or on a paired device',
    )
    .action(() => serve(shell));
  parent
    .subcommand('init', "set up an empty data folder, and print each profile's badge")
    .requiredOption('--policy <file>', 'the policy to put in force')
    .requiredOption('--profile <name...>', 'a profile to issue a badge for; repeat it for more')
    .withJson('print JSON, as it always does')
    .says(async ({ policy: file, profile: profiles }: { policy: string; profile: string[] }) => {
      const { text } = await requirePolicy(shell, file);
      const setup = { policy: text, policyFolder: dirname(file), profiles };
      return JSON.stringify({ badges: await shell.launcher.initialise(shell.env, setup) });
    });
};
