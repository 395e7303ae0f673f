// The slot `<options>`: options that choose how much a looking command shows, and how, in whichever program has them.
// None names a file, a program, an account, a repository, a host or a cluster.

export const OPTIONS_SLOT = '<options>';

const FLAG =
  /^--(?:json|full|long|short|wide|brief|compact|details?|verbose|quiet|plain|pretty|reverse|comments|reviews|paginate|no-(?:colou?r|pager|headers?|trunc|truncate)|help)$/;
const TAKES_VALUE =
  /^--(?:limit|page|per-page|page-size|max-(?:count|items|results)|tail|lines|since|until|sort|sort-by|order|state|status|label|author|assignee|fields|columns|format)$/;
/** No path, address, template or `repo:` qualifier fits this. */
const PLAIN_VALUE = /^(?:\w[\w,-]*|'\w[\w ,-]*'|<n>|<date>)$/;

/** A command that hides a value, or picks one field, may show a secret once it is asked to show more. */
const MAY_HIDE_SECRETS =
  /secret|credential|passw|token|vault|inspect|(?<![a-z])(?:keys?|env|vars?|variables?|config|auth)(?![a-z])|^(?:-[fo]|--(?:format|output|query|template|jq))(?:=|$)/i;

/** How many words the display option at `index` takes up. Zero if there is none. */
function lengthAt(words: string[], index: number): number {
  const [name = '', attached] = (words[index] ?? '').split(/=(.*)/s);
  const next = words[index + 1] ?? '';
  if (attached !== undefined)
    return Number((TAKES_VALUE.test(name) || name === '--json') && PLAIN_VALUE.test(attached));
  const takesFields = name === '--json' && (words[0] === 'gh' || next.includes(','));
  if (TAKES_VALUE.test(name) || takesFields) return PLAIN_VALUE.test(next) ? 2 : 0;
  return Number(FLAG.test(name));
}

/** The quoted words of a command, with the slot in place of its display options. Undefined where that is not safe. */
export function withOptionsSlot(words: string[]): string[] | undefined {
  const kept: string[] = [];
  for (let index = 0; index < words.length;) {
    const length = kept.includes('--') ? 0 : lengthAt(words, index);
    if (length === 0) kept.push(words[index] ?? '');
    index += length || 1;
    // A program that reads the option otherwise would take the word after it for something else than the rule does.
    if (length > 0 && index < words.length && !words[index]?.startsWith('-')) return undefined;
  }
  return kept.some((word) => MAY_HIDE_SECRETS.test(word)) ? undefined : [...kept, OPTIONS_SLOT];
}
