// Rules from the paths that a job's own prompt names. Nothing here ever sees a tool's output.
import { absolute, expandHome, tidy } from '../effects/paths.ts';
import type { RuleName } from './mandate.ts';
import { inFolder, placeOf, type PathBase } from './path-rules.ts';
import { INERT_NAME, isSecretPath, partsToSpell } from './secret-paths.ts';

export const LONGEST_PROMPT = 20_000;
const FORBIDS = /\b(?:never|not|no|avoid|except|without|ignore|skip|leave|cannot)\b|n['’]t\b/i;
const WRITE_VERB = String.raw`(?:write|save|store|output|append|export|put)`;
/** "Write a summary of a.csv to b.md" writes only the second. */
const LEADS_TO_OUTPUT = new RegExp(
  String.raw`\b(?:${WRITE_VERB}\b.*\b(?:to|into|as)|${WRITE_VERB}|create|update)(?: (?:the|a|new|file|folder|called|named))*:? ?$`,
  'i',
);
const SOURCE_NAME = /\.(?:ya?ml|toml|ini|lock|py|ts|sh|sql)$/i;

function rulesFor(word: string, isOutput: boolean, base: PathBase): RuleName[] {
  const path = word
    .replace(/YYYY-?MM-?DD|YYYY-MM|<date>|\{date\}/gi, '<date>')
    .replace(/\bDATE\b/g, '<date>');
  const isFolder = path.endsWith('/');
  const isPath =
    /^[\p{L}\d_.~/*-]+$/u.test(path.replaceAll('<date>', '')) &&
    /[\p{L}\d]/u.test(path) &&
    !path.includes('**');
  if (!isPath || !(isFolder || INERT_NAME.test(path) || SOURCE_NAME.test(path))) return [];
  const place = placeOf(tidy(absolute(expandHome(path, base.home), base.workdir)), base);
  const isTooWide = place === '.' || (isFolder && `${base.workdir}/`.startsWith(`${place}/`));
  if (isTooWide || isSecretPath(place) || partsToSpell(place, isOutput).length > 0) return [];
  if (!isOutput) return [{ family: 'read', text: isFolder ? inFolder(place, '**') : place }];
  if (isFolder) return [{ family: 'create', text: inFolder(place, '*.md') }];
  return INERT_NAME.test(place) ? [{ family: place.includes('*') ? 'create' : 'write', text: place }] : [];
}

/** A prompt grants reads and the writing of inert files: never a command, a host, a delete or a credential. */
export function promptRules(prompt: string, base: PathBase): RuleName[] {
  const withoutCommands = prompt
    .slice(0, LONGEST_PROMPT)
    .replace(/`[^`]*`/g, (quoted) => (/\s/.test(quoted) ? '' : quoted));
  return withoutCommands
    .split(/[.!?;](?:\s|$)|\n/)
    .filter((sentence) => !FORBIDS.test(sentence))
    .flatMap((sentence) => {
      const words = sentence
        .split(/\s+/)
        .map((word) => word.slice(0, 300).replace(/^[`'"([]+|[`'",:)\]]+$/g, ''));
      return words.flatMap((word, index) => {
        const lead = words.slice(Math.max(0, index - 30), index).join(' ');
        return /[./]/.test(word) ? rulesFor(word, LEADS_TO_OUTPUT.test(lead), base) : [];
      });
    });
}
