import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../engine/errors.ts';
import { leaveHaltRequest } from '../service/halt-request.ts';
import { dataFolder } from '../service/places.ts';
import type { AddCommands, Shell } from './shell.ts';

const PATIENCE = 5000;

async function halt(shell: Shell, reason: string): Promise<void> {
  const halting = shell.invoke('halt', { reason });
  if (!shell.local) return halting;
  try {
    await Promise.race([
      halting,
      sleep(PATIENCE, undefined, { ref: false }).then(() =>
        Promise.reject(new Error('The app is slow to answer.')),
      ),
    ]);
  } catch (error) {
    leaveHaltRequest(dataFolder(shell.env), reason);
    console.error(`${messageOf(error)}\nThe halt is on disk, and the app obeys it as soon as it can.`);
  }
}

/** `halt`, `pause` and `resume`. */
export const addHaltCommands: AddCommands = (parent, shell) => {
  parent
    .command('halt [reason...]')
    .description('stop every agent now, whether or not the app is running')
    .action(async (words: string[]) => {
      await halt(shell, words.join(' '));
      shell.print('All agents are halted.');
    });
  parent
    .command('pause <role> [reason...]')
    .description('stop one role')
    .action(async (role: string, words: string[]) => {
      await shell.invoke('role.pause', { role, reason: words.join(' ') });
      shell.print('The role is paused.');
    });
  parent
    .command('resume [role]')
    .description('ask the founder, on a card, to lift the halt or a pause')
    .action(async (role?: string) => {
      await (role === undefined ? shell.invoke('resume', {}) : shell.invoke('role.resume', { role }));
      shell.print(role === undefined ? 'Agents may work.' : 'The role may work.');
    });
};
