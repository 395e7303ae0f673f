// On macOS, gh cannot be run in a sandbox beside the command's. It gets its token only in a call that runs no other code.
import { exposesSignIn, usesSignIn } from '../../../../engine/confinement/sign-ins.ts';
import { EXPORTS, type VariableChanges } from '../../../../engine/confinement/variables.ts';
import type { ProgramRun } from '../../../../engine/effects/effects.ts';
import { setOf } from '../../../../engine/table.ts';
import { answerOf, findOwnProgram, ownVariables } from '../outside.ts';
import type { ConfinedCommand } from '../part.ts';
import { signInTable } from '../tables.ts';

/** With the options that the analysis knows, none of these shows a variable or runs a program. */
const FILTERS = setOf('cat head tail wc sort uniq cut tr grep jq echo cd');

/** Undefined for a call that gets no sign-in. */
export async function ghSignIn(
  command: ConfinedCommand,
): Promise<{ variables: VariableChanges; hosts: string[] } | undefined> {
  const { effects, hostVariables } = command;
  const signIn = signInTable().get('gh');
  const isGh = ({ argv }: ProgramRun): boolean => argv[0] === 'gh';
  if (!signIn || !effects.runs.some(isGh)) return undefined;
  const isTrusted = (run: ProgramRun): boolean => {
    const args = run.argv.slice(1);
    if (Object.keys(run.variables).length > 0) return false;
    return isGh(run)
      ? usesSignIn(signIn, args) && !exposesSignIn(signIn, args)
      : run.judgedBy === 'effects' && FILTERS.has(run.argv[0] ?? '');
  };
  // With what an earlier command exported, such as PATH, the job's code could run in any program's place.
  if (effects.unanalysable || hostVariables[EXPORTS] || !effects.runs.every(isTrusted)) return undefined;
  const [gh, own] = [findOwnProgram(command, 'gh'), ownVariables(command)];
  const token = gh && (await answerOf([gh, 'auth', 'token', '--hostname', 'github.com'], own))?.trim();
  if (!token) return undefined;
  // It stops at settings that it cannot read, so it is sent to a folder that does not exist and cannot be made.
  const variables = { GH_TOKEN: token, GH_CONFIG_DIR: '/var/empty/gh', PATH: own.PATH };
  return { variables, hosts: signIn.hosts };
}
