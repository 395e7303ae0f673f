import { listOf, visible } from '../../protocol/text.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import { dataFolder } from '../../system/paths.ts';
import { readPairedGates } from '../remote/gate-list.ts';
import type { AddCommands, Shell } from './shell.ts';
import { stopForCertain } from './stop-for-certain.ts';

/** Only the tray holds this computer's keys to other gates. */
function warnOfOtherGates(shell: Shell): void {
  const names =
    shell.local && orUndefined(() => readPairedGates(dataFolder(shell.env)).map(({ name }) => name));
  if (names && names.length > 0)
    console.error(
      visible(`This halts only this machine's gate. To halt ${listOf(names)} too, use Halt in the tray.`),
    );
}

/** `halt`, `pause` and `resume`. */
export const addHaltCommands: AddCommands = (parent, shell) => {
  parent
    .subcommand('halt [reason...]', 'stop every agent now, whether or not the app is running')
    .says(async (words: string[]) => {
      const reason = words.join(' ');
      await stopForCertain(shell, shell.invoke('halt', { reason }), { kind: 'halt' }, reason);
      warnOfOtherGates(shell);
      return 'All agents are halted.';
    });
  parent
    .subcommand('pause <role> [reason...]', 'stop one role')
    .says(async (role: string, words: string[]) => {
      const reason = words.join(' ');
      const pausing = shell.invoke('role.pause', { role, reason });
      const isChecked = await stopForCertain(shell, pausing, { kind: 'pause', name: role }, reason);
      return isChecked ? 'The role is paused.' : 'If a role has exactly that name, it is paused.';
    });
  parent
    .subcommand('resume [role]', 'ask the founder, on a card, to lift the halt or a pause')
    .says(async (role?: string) => {
      await (role === undefined ? shell.invoke('resume', {}) : shell.invoke('role.resume', { role }));
      const { halted, paused } = await shell.invoke('status', {});
      const stillPaused = paused.map((stop) => visible(stop.role)).join(', ');
      if (halted) return `${role === undefined ? '' : 'The role is not paused. '}All agents are halted.`;
      if (role !== undefined) return 'The role may work.';
      return stillPaused ? `Agents may work. Still paused: ${stillPaused}.` : 'Agents may work.';
    });
};
