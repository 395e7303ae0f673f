import { UNKNOWN, type Descent } from '../effects.ts';
import type { Invocation } from '../invocation.ts';

const ALONE =
  /^(?:[()!,]|-(?:a|and|o|or|not|print0?|ls|empty|prune|quit|depth|xdev|mount|readable|writable|executable|true|false|daystart))$/;
const WITH_TEXT =
  /^-(?:i?name|i?path|i?regex|regextype|type|m(?:ax|in)depth|[amc](?:time|min)|size|perm|user|group|links|printf|newer[amc]t)$/;

export function find(invocation: Invocation): { roots: string[]; descent: Descent } {
  const { args } = invocation;
  let index = 0;
  while (/^-[HLPE]$/.test(args[index] ?? '')) index++;
  if (args.slice(0, index).includes('-L')) invocation.needsExactArguments();
  const roots: string[] = [];
  while (index < args.length && !/^[-(!]/.test(args[index] ?? '')) roots.push(args[index++] ?? '');
  if (roots.length === 0) roots.push('.');

  const names: string[] = [];
  let namesLimit = true;
  let deletes = false;
  while (index < args.length) {
    const word = args[index++] ?? '';
    if (/^(?:[!,]|-not|-prune)$/.test(word)) namesLimit &&= /^-i?path$/.test(args[index] ?? '');
    else if (/^-or?$/.test(word)) namesLimit &&= names.length > 0 && /^-i?name$/.test(args[index] ?? '');
    else if (/^-i?name$/.test(word)) names.push(args[index++] ?? '*');
    else if (WITH_TEXT.test(word)) index++;
    else if (word === '-newer') invocation.file('list', args[index++] ?? '');
    else if (/^-f(?:print[0f]?|ls)$/.test(word)) {
      invocation.file('write', args[index++] ?? '');
      invocation.needsExactArguments();
    } else if (/^-(?:delete|exec|execdir|ok|okdir)$/.test(word)) {
      // An action that comes before the tests applies to everything.
      namesLimit &&= names.length > 0;
      invocation.recorder.notLiteral('acts on whatever find finds');
      if (word === '-delete') {
        deletes = true;
        continue;
      }
      const start = index;
      while (index < args.length && !/^[;+]$/.test(args[index] ?? '')) index++;
      invocation.launches.push({
        argv: args.slice(start, index++).map((part) => part.replaceAll('{}', UNKNOWN)),
      });
    } else if (!ALONE.test(word)) invocation.needsExactArguments();
  }
  const descent = { names: namesLimit && names.length > 0 ? names : undefined };
  invocation.files('list', roots, descent);
  if (deletes) invocation.recorder.guessing(() => invocation.files('delete', roots, descent));
  return { roots, descent };
}
