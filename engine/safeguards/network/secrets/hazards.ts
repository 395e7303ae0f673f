// When a secret of the environment counts as let out, and how that is said. Commands and inline code share this.
import { tableOf } from '../../../table.ts';
import { listOf } from '../../../text/list.ts';
import { UNKNOWN_PART, type Hazard } from '../../plain-effect.ts';
import { shownHost } from '../destination.ts';

/** The names of some variables, or `all` for the whole environment. */
export type Secrets = string[] | 'all';

const MOST_NAMED = 3;

/** `host` is where they are sent. */
export function secretHazard(verb: string, secrets: Secrets, host?: string): Hazard {
  const names = secrets === 'all' ? [] : secrets.map((name) => `$${name}`);
  const shown = names.length > MOST_NAMED ? [...names.slice(0, MOST_NAMED), 'more'] : names;
  const what = secrets === 'all' ? 'environment variables that may hold keys' : listOf(shown);
  return {
    kind: 'reads_credentials',
    text: `${verb} ${what}${host ? ` to ${shownHost(host)}` : ''}`,
    subject: `${host ? 'send' : 'print'} ${names.join(' ') || 'the environment'}${host ? ` to ${host}` : ''}`,
  };
}

/** The domains of the services whose keys are most often stolen, by the first word of the variable. */
const ISSUERS = tableOf({
  aws: ['amazonaws.com'],
  'github gh': [
    'github.com',
    'githubusercontent.com',
    'githubcopilot.com',
    'github.ai',
    'ghcr.io',
    'ghe.com',
  ],
  anthropic: ['anthropic.com'],
  openai: ['openai.com', 'azure.com'],
  'google gemini': ['google.com', 'googleapis.com'], // eslint-disable-line no-restricted-syntax -- It names a key here, and no host.
  stripe: ['stripe.com'],
  slack: ['slack.com'],
  hf: ['huggingface.co', 'huggingface.cloud', 'hf.co', 'hf.space'],
});

const serviceOf = (variable: string): string => variable.toLowerCase().split('_')[0] ?? '';

/** Whether the key is known to come from another service, so that even signing in with it gives it away. */
export function belongsElsewhere(variable: string, host: string): boolean {
  const domains = ISSUERS.get(serviceOf(variable));
  if (!domains || host.endsWith(UNKNOWN_PART)) return false;
  return !domains.some((domain) => `.${host}`.endsWith(`.${domain}`));
}

/** `$TRELLO_KEY` belongs with api.trello.com. Only the registered name counts, since anyone can put a word before theirs. */
export function belongsWith(variable: string, host: string): boolean {
  const service = serviceOf(variable);
  if (ISSUERS.has(service)) return !host.endsWith(UNKNOWN_PART) && !belongsElsewhere(variable, host);
  const owner = host.split('.').at(-2) ?? '';
  return service.length > 3 && !/^(?:secret|token|auth|access)$/.test(service) && owner.startsWith(service);
}

/** Many services take such a key in the address. None takes a password or a signing key there. */
export const isApiKey = (variable: string): boolean => /API_?(?:KEY|TOKEN)|ACCESS_TOKEN/.test(variable);
