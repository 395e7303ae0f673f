// Records a command's redirections, and follows its output to where they send it.
import type { HereDoc, HereString, Redirection } from 'unbash';
import { SUBSTITUTED_FILE, type FileEffect } from '../effects.ts';
import type { Stdin } from '../invocation.ts';
import { expandText, expandValue, expandWord } from './expansion.ts';
import type { Streams, Walker, WordScope } from './scope.ts';

interface Redirections extends Streams {
  /** Set when the standard output is redirected. `file` is absent for `/dev/null`, `>&2` and the like. */
  output?: { file?: FileEffect; isAppended?: boolean };
}

function hereText(redirect: HereDoc | HereString, scope: WordScope): string {
  if (redirect.type === 'HereString')
    return `${redirect.target ? expandValue(redirect.target, scope) : ''}\n`;
  const { body, delimiter, closing, operator } = redirect;
  const plain = delimiter?.quoted ? body.text : body.text.replace(/\\([$`\\])|\\\n/g, '$1');
  const text = body.parts ? expandText(body.parts, scope) : plain;
  if (!closing) scope.recorder.cannotAnalyse('has an unfinished here-document');
  return operator === '<<-' ? text.replace(/^\t+/gm, '') : text;
}

/** Input that is wholly unknown has no text. */
export const knownText = (text: string): string | undefined =>
  /^[\0\n]*\0\n?$/.test(text) ? undefined : text;

export function redirect(
  redirects: readonly Redirection[],
  newScope: () => WordScope,
  outer: Streams,
): Redirections {
  const result: Redirections = { ...outer };
  for (const each of redirects) {
    const scope = newScope();
    const { recorder, folder } = scope;
    const firstFile = result.input?.firstFile ?? recorder.effects.files.length;
    const feed = (text?: string): Stdin => ({
      firstFile,
      text: text && knownText(text),
      from: [...scope.sources],
    });
    const use = (intent: 'read' | 'write' | 'append', path: string): FileEffect | undefined => {
      const { files, contacts } = recorder.effects;
      const [first, firstContact] = [files.length, contacts.length];
      const file = recorder.file(intent, path, folder);
      result.redirected = [...(result.redirected ?? []), ...files.slice(first)];
      result.connected = [...(result.connected ?? []), ...contacts.slice(firstContact)];
      recorder.step((result.redirected.length + result.connected.length) >> 6);
      return file;
    };
    const { descriptor } = each;
    const number = descriptor?.type === 'FileDescriptor' ? descriptor.value : descriptor && Infinity;
    if (number !== undefined && number > 2) recorder.cannotAnalyse('opens an extra file descriptor');
    if (each.type !== 'Redirect') {
      result.input = feed(hereText(each, { ...scope, printed: true }));
      recorder.effects.holdsContent = true;
      continue;
    }
    const { operator } = each;
    const isOutput = operator.includes('>') && operator !== '<>' && (number ?? 1) === 1;
    for (const target of each.target ? expandWord(each.target, scope) : []) {
      if (operator.endsWith('&') && /^(?:\d+-?|-)$/.test(target)) {
        if (isOutput && target === '2') result.output = {};
        continue;
      }
      const source = operator.startsWith('<') ? use('read', target) : undefined;
      const isSubstituted = operator === '<' && target === SUBSTITUTED_FILE && recorder.written.has(target);
      if (source || isSubstituted) result.input = feed(recorder.writtenText(source?.path ?? target));
      else if (operator === '<' && result.input) result.input = { ...result.input, isUnsure: true };
      if (!operator.includes('>')) continue;
      const isAppended = operator.endsWith('>>');
      const file = use(isAppended ? 'append' : 'write', target);
      if (isOutput && target !== '/dev/stdout') result.output = { file, isAppended };
    }
  }
  return result;
}

export function sendingOutput<Result>(
  walker: Walker,
  { output }: Redirections,
  action: () => Result,
): Result {
  if (!output) return action();
  const { result, printed } = walker.capture(action);
  if (output.file) walker.recorder.wrote(output.file.path, printed, output.isAppended ?? false);
  return result;
}
