import type { Contact } from '../effects/effects.ts';
import { readAddress } from '../effects/urls.ts';
import { isSameWord, spelledAsIn } from './concealed.ts';
import { globMatcher, type Matcher } from './patterns.ts';

/** `host`, which allows any GET, or `METHOD host/path?name&name`. */
export interface HostRule {
  method: string;
  host: string;
  path: string;
  matchesPath: Matcher;
  /** The names of the parameters that it allows. `*` allows any. */
  query: string[];
}

function hostIn(written: string): string | undefined {
  // A plain host is kept as written: read as an address, it would lose an unusual port, such as 80 for HTTPS.
  if (/^[\x21-\x7e]+$/.test(written)) return written.toLowerCase().replace(/\.(?=:|$)/, '');
  const address = readAddress(written);
  return 'contact' in address ? address.contact.host : undefined;
}

export function readHostRule(text: string): HostRule | undefined {
  const request = /^([A-Z+]+) ((?:[a-z][\w+.-]*:\/\/)?[^/\s]+)(\/[^?]*)(?:\?(.*))?$/s.exec(text);
  const [, method = 'GET', written = text, path = '/**', query] = request ?? [];
  if (!request && /[/\s]/.test(text)) return undefined;
  const host = hostIn(written);
  if (host === undefined) return undefined;
  const names = request ? (query?.split('&') ?? []) : ['*'];
  return { method, host, path, matchesPath: globMatcher(path), query: names };
}

export function coversHost(rule: HostRule, host: string): boolean {
  return rule.host.startsWith('*.')
    ? host.endsWith(rule.host.slice(1)) && !host.includes('/')
    : rule.host === host;
}

function coversPath(rule: HostRule, path: string): boolean {
  if (rule.matchesPath(path)) return true;
  const ruleParts = rule.path.split('/');
  const parts = path.split('/').map((part) => spelledAsIn(ruleParts, part));
  return rule.matchesPath(parts.join('/'));
}

export function coversRequest(rule: HostRule, { method, host, path, query }: Contact): boolean {
  return (
    coversHost(rule, host) &&
    (rule.method === method || (rule.method === 'GET' && method === 'HEAD')) &&
    coversPath(rule, path) &&
    (rule.query.includes('*') || query.every((name) => rule.query.some((listed) => isSameWord(listed, name))))
  );
}

export function requestText({ method, host, path, query }: Contact): string {
  return `${method} ${host}${path}${query.length > 0 ? `?${query.join('&')}` : ''}`;
}
