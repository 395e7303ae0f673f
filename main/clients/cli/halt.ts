import { visible } from '../../protocol/text.ts';
import type { AddCommands } from './shell.ts';
import { stopForCertain } from './stop-for-certain.ts';

/** `halt`, `pause` and `resume`. */
export const addHaltCommands: AddCommands = (parent, shell) => {
  parent
    .command('halt [reason...]')
    .description('stop every agent now, whether or not the app is running')
    .action(async (words: string[]) => {
      const reason = words.join(' ');
      await stopForCertain(shell, shell.invoke('halt', { reason }), { kind: 'halt' }, reason);
      shell.print('All agents are halted.');
    });
  parent
    .command('pause <role> [reason...]')
    .description('stop one role')
    .action(async (role: string, words: string[]) => {
      const reason = words.join(' ');
      const pausing = shell.invoke('role.pause', { role, reason });
      const isChecked = await stopForCertain(shell, pausing, { kind: 'pause', name: role }, reason);
      shell.print(isChecked ? 'The role is paused.' : 'If a role has exactly that name, it is paused.');
    });
  parent
    .command('resume [role]')
    .description('ask the founder, on a card, to lift the halt or a pause')
    .action(async (role?: string) => {
      await (role === undefined ? shell.invoke('resume', {}) : shell.invoke('role.resume', { role }));
      const { halted, paused } = await shell.invoke('status', {});
      const stillPaused = paused.map((stop) => visible(stop.role)).join(', ');
      if (halted)
        shell.print(`${role === undefined ? '' : 'The role is not paused. '}All agents are halted.`);
      else if (role !== undefined) shell.print('The role may work.');
      else shell.print(stillPaused ? `Agents may work. Still paused: ${stillPaused}.` : 'Agents may work.');
    });
};
