// What a request that writes does, in plain words.
import { MASK } from '../../../text/redact.ts';
import { clip } from '../../../text/visible.ts';
import { someOf } from '../../files/wording.ts';
import { UNKNOWN_PART, type Hazard } from '../../plain-effect.ts';
import { machineName, shownHost, type Destination } from '../destination.ts';

/** By the method and the path under a repository, with `*` for an id. Each sentence goes on with the repository. */
const REPOSITORY_WRITES = new Map([
  ['POST pulls/*/comments/*/replies', 'Replies to a comment on'],
  ['POST pulls/*/comments', 'Comments on a pull request of'],
  ['POST pulls/*/reviews', 'Reviews a pull request of'],
  ['POST pulls', 'Opens a pull request on'],
  ['PATCH pulls/*', 'Edits a pull request of'],
  ['PUT pulls/*/merge', 'Merges a pull request of'],
  ['POST issues/*/comments', 'Comments on an issue or pull request of'],
  ['POST issues', 'Opens an issue on'],
  ['PATCH issues/*', 'Edits an issue of'],
  ['POST releases', 'Creates a release of'],
  ['DELETE releases/*', 'Deletes a release of'],
  ['PATCH ', 'Changes the settings of'],
]);

/** By the method, host and path. */
const SERVICE_WRITES: [RegExp, string][] = [
  [/^POST hooks\.slack\.com\/|^\w+ slack\.com\/api\/chat\.postMessage/, 'Posts a message to Slack'],
  [/^POST discord(?:app)?\.com\/api\/webhooks\//, 'Posts a message to Discord'],
  [/^\w+ api\.telegram\.org\/[^/]+\/send/, 'Sends a Telegram message'],
  [/^POST api\.stripe\.com\/v1\/refunds$/, 'Refunds a payment through Stripe'],
  [/^POST api\.stripe\.com\/v1\/charges$/, 'Charges a customer through Stripe'],
  [/^POST api\.stripe\.com\/v1\/(?:payouts|transfers)$/, 'Sends money through Stripe'],
  [/^\w+ smtps?:/, 'Sends an email'],
];

/** A long run of letters and digits in a path is an id or, as in a webhook's address, a key. */
const isOpaque = (part: string): boolean =>
  part.split(/[-_.]/).some((piece) => piece.length >= 16 && /\d|[A-Z].*[A-Z].*[A-Z].*[A-Z]/.test(piece)) ||
  (part.length >= 32 && /\d/.test(part) && /[A-Z]/.test(part));

const NAMES_KEY = /^(?:api-?)?(?:key|token|secret|password|(?:web)?hook)$/i;
const LONGEST_PATH = 300;

/** Puts `mask` in the place of each part that is opaque, or that follows a word such as `token`. */
export function maskedPath(path: string, mask = MASK): string {
  const parts = path.slice(0, LONGEST_PATH).split('/');
  const isNamedKey = (part: string, at: number): boolean =>
    /\d/.test(part) && NAMES_KEY.test(parts[at - 1] ?? '');
  return parts.map((part, at) => (isOpaque(part) || isNamedKey(part, at) ? mask : part)).join('/');
}

const withoutIds = (path: string): string => maskedPath(path, '*').replace(/(?<![^/])\d+(?![^/])/g, '*');

function repositoryWrite(method: string, { host, path }: Destination): string | undefined {
  const [, repository, rest = ''] = /^(?:\/api\/v3)?\/repos\/([^/]+\/[^/]+)\/?(.*)$/.exec(path) ?? [];
  if (
    !repository ||
    repository.includes(UNKNOWN_PART) ||
    !(host === 'api.github.com' || path.startsWith('/api/v3/'))
  )
    return undefined;
  // gh fills in `{owner}` and `:owner` from the folder that it runs in.
  const name = /^(?:%7B|:)/.test(repository) ? "this project's repository" : repository;
  const action = REPOSITORY_WRITES.get(`${method} ${withoutIds(rest).replaceAll(UNKNOWN_PART, '*')}`);
  if (method === 'DELETE' && rest === '')
    return `Deletes ${name === repository ? `the repository ${name}` : name}`;
  return action ? `${action} ${name}` : `Sends a ${method} request about ${name} to ${host}`;
}

function sentence(method: string, to: Destination, files?: string): string {
  const host = shownHost(to.host);
  if (method === UNKNOWN_PART) return `May send a request that writes to ${host}`;
  if (method === 'SEND') return `Sends ${files ?? 'data'} to ${host}`;
  const known = SERVICE_WRITES.find(([pattern]) => pattern.test(`${method} ${to.host}${to.path}`))?.[1];
  if (known) return known;
  if (/^(?:s?ftps?|scp):/.test(to.host)) return `Changes files on ${host}`;
  return (
    repositoryWrite(method, to) ??
    `Sends ${(method !== 'DELETE' && files) || `a ${method} request`} to ${host}`
  );
}

/** Allowing a reply allows the next one too, but allowing a deletion allows only that of the same thing. */
export function writeHazard(method: string, to: Destination, files?: string): Hazard {
  const path = method === 'DELETE' ? maskedPath(to.path, UNKNOWN_PART) : withoutIds(to.path);
  const subject = `${method} ${machineName(to.host)}${path.replace(/\/$/, '')}`;
  return { kind: 'publishes', text: sentence(method, to, files), subject };
}

/** A document that cannot be read may be any mutation, so no rule can allow it by its subject. */
export function graphHazard(to: Destination, mutations = [UNKNOWN_PART]): Hazard {
  const { kind, subject } = writeHazard('POST', to);
  const named = mutations.filter((name) => name !== UNKNOWN_PART);
  const what =
    named.length > 0
      ? `Sends the mutation${named.length > 1 ? 's' : ''} ${someOf(named)}`
      : 'May send a mutation';
  return {
    kind,
    text: `${what} to ${shownHost(to.host)}`,
    subject: `${subject} ${clip(mutations.join(' '), LONGEST_PATH)}`,
  };
}
