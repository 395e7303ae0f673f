import { FILE_STEMS, findInFiles } from './files.ts';
import { findNamedValues } from './named-values.ts';
import { NAME_STEMS } from './names.ts';
import { findAfterPhrases, PHRASE_STEMS } from './phrases.ts';
import { findPrivateKeys } from './private-keys.ts';
import { findPasswordOptions, OPTION_STEM } from './programs.ts';
import { joinsArguments, looksLikeCode, Source, type FileKind, type Span } from './source.ts';
import { findTokens, TOKEN_STEM } from './tokens.ts';
import { findInUrls, URL_STEMS } from './urls.ts';
import { looksLikePassword, sampleOf } from './values.ts';

/** Each finder runs only on a text that matches its `stems`, a quick pattern that all its finds share. */
const FINDERS = [
  { stems: NAME_STEMS, find: findNamedValues },
  { stems: OPTION_STEM, find: findPasswordOptions },
  { stems: `${PHRASE_STEMS}|pass|auth|bearer|secret|token`, find: findAfterPhrases },
  { stems: URL_STEMS, find: findInUrls },
  { stems: `${FILE_STEMS}|pgpass`, find: findInFiles },
  { stems: 'private', find: findPrivateKeys },
  { stems: TOKEN_STEM, find: findTokens },
].map(({ stems, find }) => ({ stems: new RegExp(stems, 'i'), find }));

const LONGEST_PROGRAM_NAME = 40;
const ANY_STEM = new RegExp(FINDERS.map(({ stems }) => stems.source).join('|'), 'i');

/** A word that a shell would run, such as the last in `NOTE=password: reboot`, must never be masked. */
function isCommand(source: Source, span: Span): boolean {
  const word = sampleOf(source, span);
  return word.length < LONGEST_PROGRAM_NAME && !looksLikePassword(word) && source.startsCommand(span[0]);
}

/** Where the secrets in a text are. The spans may be empty, overlap, and come in any order. */
export function findSecrets(text: string, kind?: FileKind): Span[] {
  if (kind !== 'dotenv' && !ANY_STEM.test(text)) return [];
  const source = new Source(text, kind);
  const spans: Span[] = [];
  for (const { stems, find } of FINDERS) {
    if (stems.test(text) || (kind === 'dotenv' && find === findInFiles))
      for (const span of find(source)) if (!isCommand(source, span)) spans.push(span);
  }
  return spans;
}

const LONGEST_ARGUMENT = 1024;
/** What may stand before a value in its own word: an option, or a user. */
const BEFORE_VALUE = /^(?:-[\w-]*=?)?(?:[\w.@-]*[:%])?$/;

/** The secrets of each word, when the words are read as one command. No shell splits them, so a value is a whole word. */
export function findSecretArguments(words: string[]): Span[][] {
  const found = words.map((word) => findSecrets(word));
  let isReadAgain = false;
  const line = words.map((word) => {
    const isWhole = !isReadAgain && word.length <= LONGEST_ARGUMENT && !looksLikeCode(word);
    isReadAgain ||= joinsArguments(`${word.slice(0, 20)} `);
    return isWhole ? word.replace(/[\s"'\\;&|<>()]/g, '_') : word.slice(0, LONGEST_ARGUMENT);
  });
  let [number, wordStart] = [0, 0];
  for (const [start, end] of findSecrets(line.join(' ')).sort((first, second) => first[0] - second[0])) {
    for (; number < line.length && start > wordStart + (line[number]?.length ?? 0); number++)
      wordStart += (line[number]?.length ?? 0) + 1;
    if (!BEFORE_VALUE.test(words[number]?.slice(0, start - wordStart) ?? '')) continue;
    // The lines of a private key are one span over many words.
    for (let each = number, from = wordStart; each < line.length && from < end; each++) {
      const length = line[each]?.length ?? 0;
      found[each]?.push([Math.max(0, start - from), Math.min(length, end - from)]);
      from += length + 1;
    }
  }
  return found;
}
