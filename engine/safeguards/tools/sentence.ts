// A deed in plain words: "Sends a Slack message to #general", "Deletes a repository on GitHub".
import { singular } from '../../catalog/classify.ts';
import { words } from '../../catalog/vocabulary.ts';
import { capitalised, openingVerb } from '../sentences.ts';
import { headOf, type Deed } from './deed.ts';
import { SENDING, SPELLINGS } from './vocabulary.ts';

const MOST_WORDS = 8;
const VOWEL_SOUND = /^(?!us|uni|URL)[aeiouAEIOU]|^S[A-Z\d]/;
const MAIL = words('mail email gmail outlook smtp sendgrid mailgun');
const UNCOUNTED = words(
  'all data mail content access money code text media everything metadata feedback information',
);
/** Actions that are not English verbs as they stand, or that need a word after them. */
const VERBS = new Map(
  Object.entries({
    del: 'Deletes',
    rm: 'Deletes',
    exec: 'Runs',
    get: 'Reads',
    put: 'Writes',
    patch: 'Updates',
    upsert: 'Writes',
    dm: 'Sends a direct message to',
    flushall: 'Empties every database',
    flushdb: 'Empties a database',
    rollback: 'Rolls back',
    shutdown: 'Shuts down',
    logout: 'Signs out',
    payout: 'Pays out',
    setup: 'Sets up',
    teardown: 'Tears down',
    checkout: 'Checks out',
    undo: 'Undoes',
    comment: 'Comments on',
    reply: 'Replies to',
    respond: 'Responds to',
    react: 'Reacts to',
  }),
);

/** A service's name as people write it. */
export const titleOf = (name: string[]): string =>
  SPELLINGS.get(name.join('')) ?? name.map((word) => SPELLINGS.get(word) ?? capitalised(word)).join(' ');

function withArticle(object: string[]): string {
  const phrase = object
    .slice(0, MOST_WORDS)
    .map((word) => SPELLINGS.get(word) ?? word)
    .join(' ');

  const head = headOf(object).at(-1) ?? '';
  const isBare =
    !head || singular(head) !== head || UNCOUNTED.has(head) || /^(?:all|an?|the|my|many|one)\b/.test(phrase);
  return isBare ? phrase : `${VOWEL_SOUND.test(phrase) ? 'an' : 'a'} ${phrase}`;
}

/** `service` is a title, and `target` is whom or what the input names. */
export function sentenceOf({ action, object }: Deed, service?: string, target?: string): string {
  const nouns = object.map(singular);
  const isNamed = !service || object.includes(service.toLowerCase());
  const to = target ? ` to ${target}` : '';
  const isMessage = nouns.length === 0 || nouns.includes('message');
  if (SENDING.has(action) || (nouns.at(-1) === 'message' && ['add', 'create'].includes(action))) {
    const isMail = [action, ...nouns, service?.toLowerCase() ?? ''].some((word) => MAIL.has(word));
    if (isMail) return `${action === 'forward' ? 'Forwards' : 'Sends'} mail${to}`;
    if (isMessage)
      return `Sends ${service ? `${VOWEL_SOUND.test(service) ? 'an' : 'a'} ${service}` : 'a'} message${to}`;
  }
  const verb = VERBS.get(action) ?? openingVerb(action);
  const phrase = withArticle(verb.endsWith(` ${object[0]}`) ? object.slice(1) : object);
  const alone = action === 'delete' ? 'Deletes something' : verb.replace(/ (?:on|to)$/, '');
  const what = phrase ? `${verb} ${phrase}` : alone;
  return `${what}${isNamed ? '' : ` on ${service}`}${target ? `: ${target}` : ''}`;
}
