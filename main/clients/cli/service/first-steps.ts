// What a new server needs before its gate is of any use: a policy, governed agents, and a device to answer on.
import { messageOf, Refusal } from '../../../protocol/errors.ts';
import { visibleLines } from '../../../protocol/text.ts';
import { dataFolder } from '../../../system/paths.ts';
import { pairingAdvice } from '../devices.ts';
import { withRunningGate } from '../gate-in-terminal.ts';
import type { LocalShell } from '../shell.ts';
import { connectBot, phoneAdvice, readBotToken } from '../telegram.ts';

export interface FirstDevice {
  listen?: string;
  telegram?: boolean;
}

/** As `init` does, and so only in an empty data folder. */
export async function putStarterPolicyInForce(shell: LocalShell): Promise<void> {
  const { text } = await shell.invoke('policy.starter', {});
  try {
    await shell.launcher.initialise(shell.env, { policy: text, profiles: [] });
    shell.print(`Set up ${dataFolder(shell.env)} with the starter policy.`);
  } catch (error) {
    if (!(error instanceof Refusal && error.code === 'not_empty')) throw error;
  }
}

/** Each step is a card in this terminal, and the founder may say no to it. Gives the link, and what to do with it. */
export async function askForFirstSteps(
  shell: LocalShell,
  { listen, telegram }: FirstDevice,
): Promise<string[]> {
  const token = telegram ? await readBotToken() : undefined;
  const sayWhy = (error: unknown): [] => (shell.print(visibleLines(messageOf(error))), []);

  async function governHermes(): Promise<void> {
    const { profiles } = await shell.invoke('hermes.status', {});
    const fresh = profiles.filter(({ state }) => state === 'ungoverned').map(({ name }) => name);
    if (fresh.length > 0) shell.print((await shell.invoke('hermes.install', { profiles: fresh })).message);
  }

  async function invite(): Promise<string[]> {
    const invitation = await (token ? connectBot(shell, token) : shell.invoke('devices.pair', { listen }));
    return [invitation.link, '', ...(token ? phoneAdvice : pairingAdvice)(invitation)];
  }

  return withRunningGate(shell, async () => {
    await governHermes().catch(sayWhy);
    return invite().catch(sayWhy);
  });
}
