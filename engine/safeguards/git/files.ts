// The files in the work tree that a git command names and changes.
import { absolute } from '../../effects/paths.ts';
import type { Aim } from '../files/touch.ts';
import { readGit } from './command.ts';

export function gitAims(args: string[]): Aim[] {
  const { subcommand, folder, operands, paths, has } = readGit(args);
  const aims = (act: Aim['act'], words: string[], isGuess?: boolean): Aim[] =>
    words.map((word) => ({
      act,
      word: absolute(word, folder),
      descent: act === 'name' ? undefined : {},
      isGuess,
    }));
  if (has('--dry-run')) return [];
  switch (subcommand) {
    case 'add':
    case 'hash-object':
    case 'blame':
      return aims('name', operands);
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
    case 'clone':
    case 'init':
      return aims(
        'mkdir',
        operands.slice(subcommand === 'clone' ? 1 : 0).filter((word) => /^[/.]/.test(word)),
      );
    default:
      return [];
  }
}
