import { Refusal } from '../../protocol/errors.ts';

/** Where sign-in and help links lead. Hosts that also serve their users' pages are left out. */
const KNOWN_HOSTS = ['accounts.google.com', 'login.microsoftonline.com', 'hermes-agent.nousresearch.com'];
const KNOWN_DOMAIN = 'arcade.dev';

/** A receipt's link is an agent's word, so only web links open at all, and only known ones open unasked. */
export function judgeLink(text: string): { url: URL; known: boolean } {
  const url = URL.parse(text);
  if (!url || !['https:', 'http:'].includes(url.protocol)) {
    throw new Refusal('invalid_link', 'Only web links can be opened.');
  }
  if (url.username || url.password) {
    throw new Refusal(
      'invalid_link',
      'This link holds a user name or password, which can disguise its site.',
    );
  }
  const isListed = KNOWN_HOSTS.includes(url.host) || `.${url.host}`.endsWith(`.${KNOWN_DOMAIN}`);
  return { url, known: isListed && url.protocol === 'https:' };
}
