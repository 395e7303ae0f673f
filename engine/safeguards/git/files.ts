// The files in the work tree that a git command names and changes.
import { absolute } from '../../effects/paths.ts';
import type { Aim } from '../files/touch.ts';
import { readGit } from './command.ts';

export function gitAims(args: string[]): Aim[] {
  const { subcommand, folder, operands, paths, has, values } = readGit(args);
  const aims = (act: Aim['act'], words: string[], isGuess?: boolean): Aim[] =>
    words.map((word) => ({
      act,
      word: absolute(word, folder),
      descent: act === 'name' || act === 'mkdir' ? undefined : {},
      isGuess,
    }));
  if (has('--dry-run')) return [];
  switch (subcommand) {
    case 'add':
    case 'hash-object':
    case 'blame':
    case 'grep':
      return aims('name', operands.slice(subcommand === 'grep' ? 1 : 0));
    case 'diff':
      return has('--no-index') ? aims('read', operands) : [];
    case 'rm':
      return has('--cached', '-n') ? [] : aims('delete', operands);
    case 'mv':
      return [...aims('move', operands.slice(0, -1)), ...aims('append', operands.slice(-1))];
    case 'clean':
      return has('-n') ? [] : aims('delete', operands.length > 0 ? operands : ['.'], true);
    case 'checkout':
      return aims('edit', paths ?? [], true);
    case 'restore':
      return has('-S', '--staged') && !has('-W', '--worktree') ? [] : aims('edit', operands, true);
    case 'init':
      return aims('mkdir', operands);
    case 'clone':
      return aims('mkdir', operands.slice(1, 2));
    case 'worktree':
      return operands[0] === 'add' ? aims('mkdir', operands.slice(1, 2)) : [];
    default:
      return aims('name', values('-F', '-f', '--file'));
  }
}
