// The files in the work tree that a git command names and changes.
import { absolute } from '../../effects/paths.ts';
import type { WordUse } from '../files/touch.ts';
import { readGit } from './command.ts';

export function gitWordUses(args: string[]): WordUse[] {
  const { subcommand, folder, operands, paths, has, values } = readGit(args);
  const uses = (act: WordUse['act'], words: string[], isGuess?: boolean): WordUse[] =>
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
      return uses('name', operands.slice(subcommand === 'grep' ? 1 : 0));
    case 'diff':
      return has('--no-index') ? uses('read', operands) : [];
    case 'rm':
      return has('--cached', '-n') ? [] : uses('delete', operands);
    case 'mv':
      return [...uses('move', operands.slice(0, -1)), ...uses('append', operands.slice(-1))];
    case 'clean':
      return has('-n') ? [] : uses('delete', operands.length > 0 ? operands : ['.'], true);
    case 'checkout':
      return uses('edit', paths ?? [], true);
    case 'restore':
      return has('-S', '--staged') && !has('-W', '--worktree') ? [] : uses('edit', operands, true);
    case 'config':
      return uses(operands.length > 1 && !has('--get') ? 'edit' : 'name', values('-f', '--file'));
    case 'init':
      return uses('mkdir', operands);
    case 'clone':
      return uses('mkdir', operands.slice(1, 2));
    case 'worktree':
      return operands[0] === 'add' ? uses('mkdir', operands.slice(1, 2)) : [];
    default:
      return uses('name', values('-F', '-f', '--file'));
  }
}
