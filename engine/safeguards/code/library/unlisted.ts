// General rules for a call that no table lists.
import { UNKNOWN } from '../../../effects/effects.ts';
import { commandLine } from '../../../text/words.ts';
import type { Recording } from '../recording.ts';
import { lastPart, packageOf, type LibraryCall } from '../values.ts';
import { databaseHazards, FILE_DATABASES } from './databases.ts';
import { serviceHazards } from './services.ts';

const READS_FIRST_ARGUMENT = /^(?:read|load|open|parse|from_?file|getlines?$|input$)/i;

/** `repo.git.reset('--hard')` and `origin.push()` are the commands of those names. */
function recordGit({ name, args, named }: LibraryCall, recording: Recording): void {
  const method = lastPart(name);
  if (method !== 'push' && !/^simple-git|\(\)\.git\.\w+$/.test(name)) return;
  const flags = [...(named ?? [])].filter(([, { text }]) => text === 'true').map(([flag]) => `--${flag}`);
  const operands = args.flatMap((value) => value.items ?? value).map(({ text }) => text);
  recording.command(commandLine(['git', ...(method === 'raw' ? [] : [method]), ...flags, ...operands]));
}

/** A package that loads settings into the environment shows them to nobody. */
function readsFile({ name }: LibraryCall): boolean {
  if (name.startsWith('.') || /dotenv|LoadEnvFile/i.test(name)) return false;
  const method = lastPart(name);
  return READS_FIRST_ARGUMENT.test(method) || (FILE_DATABASES.has(packageOf(name)) && !name.includes('()'));
}

export function recordUnlisted(call: LibraryCall, recording: Recording): void {
  if (['git', 'simple-git'].includes(packageOf(call.name))) return recordGit(call, recording);
  const ofService = serviceHazards(call);
  recording.hazards(...(ofService.length > 0 ? ofService : databaseHazards(call, recording)));
  const first = call.args[0]?.text ?? UNKNOWN;
  if (!readsFile(call) || /[\0\n]/.test(first) || first.length > 1000) return;
  if (recording.holdsFile(first)) recording.file('read', first);
}
