import { Refusal } from '../../protocol/errors.ts';
import type { LocalShell } from './shell.ts';
import { hasTerminal } from './standard-input.ts';
import { answerCardsInTerminal, terminalDevice } from './terminal-cards.ts';

const NO_GATE =
  'Countersign is not running, so nobody can approve this. Start it, or run this command in a terminal, which will then show the card.';

/**
 * Runs `work` against the running gate. With none, this terminal is `serve` for as long as `work` takes, since a
 * server's first device has nowhere else to be approved. It opens no way around a card: a gate that runs holds the
 * data folder, and then only its own devices can answer.
 */
export async function withRunningGate<T>(shell: LocalShell, work: () => Promise<T>): Promise<T> {
  if ((await shell.invoke('status', {})).running) return work();
  if (!hasTerminal()) throw new Refusal('not_running', NO_GATE);
  await shell.close();
  const gate = await shell.launcher.openGate(shell.env);
  let stopCards;
  try {
    const founder = gate.connect(terminalDevice());
    await gate.listen();
    stopCards = answerCardsInTerminal(founder);
    shell.showsCards = true;
    return await work();
  } finally {
    shell.showsCards = false;
    stopCards?.();
    await gate.close();
  }
}

/** A link is of use only while a gate runs. */
export async function startAdvice(shell: LocalShell): Promise<string[]> {
  const { running } = await shell.invoke('status', {});
  return running
    ? []
    : ['The gate is not running. Start it first: `countersign service start`, or `countersign serve`.'];
}
