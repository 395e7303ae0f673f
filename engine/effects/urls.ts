import type { Contact } from './effects.ts';

export type Address =
  { contact: Omit<Contact, 'method'>; doubt?: string } | { file: string } | { doubt: string };

export const HAS_SCHEME = /^[a-z][a-z0-9+.-]{0,20}:\/\//i;

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Programs disagree about such addresses, so the host that we see may not be the one that is contacted. */
function doubtAbout(text: string, url: URL): string | undefined {
  const authority = text.replace(HAS_SCHEME, '').split(/[/?#]/, 1)[0] ?? '';
  if (authority.includes('@')) return 'has a user name in a web address';
  const isOdd = authority === '' || /[%\s]/.test(authority) || /[\\\p{Cc}]/u.test(text);
  const hidesClimb = /(?:^|[/\\])\.\.(?:[/\\;]|$)/.test(decode(url.pathname));
  return isOdd || hidesClimb ? 'has a web address that programs read differently' : undefined;
}

/** An address with no scheme is HTTP, as it is for curl and browsers. */
export function readAddress(text: string): Address {
  const hasScheme = HAS_SCHEME.test(text) || /^(?:file|data|javascript|about|view-source|blob):/i.test(text);
  const url = URL.parse(hasScheme ? text : `http://${text}`);
  if (url?.protocol === 'file:') return { file: decode(url.pathname) };
  if (!url?.hostname) return { doubt: 'has a web address with no readable host' };
  const scheme = /^https?:$/.test(url.protocol) ? '' : `${url.protocol}//`;
  const name = url.hostname.toLowerCase().replace(/\.$/, '');
  const host = `${scheme}${name}${url.port && `:${url.port}`}`;
  const query = url.search ? [...new Set(url.searchParams.keys())].map(encodeURIComponent).sort() : [];
  return { contact: { host, path: url.pathname || '/', query }, doubt: doubtAbout(text, url) };
}
