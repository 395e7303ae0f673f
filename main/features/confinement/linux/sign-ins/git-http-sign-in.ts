// What the founder's own git would use to reach an HTTP remote: their credential helper, ~/.netrc and TLS settings.
import { readFile } from 'node:fs/promises';
import type { RequestOptions } from 'node:https';
import * as tls from 'node:tls';
import { expandHome } from '../../../../../engine/effects/paths.ts';
import type { GitConfig } from '../../../../../engine/safeguards/indirect/git-config.ts';
import type { ConfinedCommand } from '../../part.ts';
import { answerOf, ownVariables } from '../../outside.ts';

/** A repository may choose among git's own helpers. Any other could be a program that an earlier command wrote. */
const PLAIN_HELPER = /^(?:cache|libsecret|osxkeychain|manager|store(?: --file[= ][\w~./-]+)?)$/;
const NO_PROMPTS = { GIT_TERMINAL_PROMPT: '0', GIT_ASKPASS: '', SSH_ASKPASS: '', GCM_INTERACTIVE: 'never' };

const basic = (user: string, password: string): string =>
  `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;

function inNetrc(text: string, host: string): string | undefined {
  const entry = text.split(/\bmachine\s+/).find((each) => each.split(/\s/, 1)[0] === host) ?? '';
  const [user, password] = ['login', 'password'].map(
    (key) => new RegExp(`\\s${key}\\s+(\\S+)`).exec(entry)?.[1],
  );
  return password && basic(user ?? '', password);
}

export class HttpSignIn {
  readonly #home: string;
  readonly #git: string[];
  readonly #variables: Record<string, string>;
  readonly #url: URL;
  #settings?: Promise<RequestOptions>;
  #filling?: Promise<void>;
  #authorization?: string;

  constructor(command: ConfinedCommand, git: string, url: URL, config?: GitConfig) {
    const helper = config?.get('credential.helper') ?? '';
    this.#home = command.machine.disk.home;
    this.#git = [git, ...(PLAIN_HELPER.test(helper) ? ['-c', `credential.helper=${helper}`] : [])];
    this.#variables = { ...ownVariables(command), ...NO_PROMPTS };
    this.#url = url;
  }

  async #readSettings(): Promise<RequestOptions> {
    const { origin, pathname } = this.#url;
    const listed = await answerOf(
      [...this.#git, 'config', '-z', '--get-urlmatch', 'http', origin + pathname],
      this.#variables,
    );
    const settings = new Map(
      listed?.split('\0').map((entry) => entry.split(/\n(.*)/s, 2) as [string, string]),
    );
    const fileOf = async (variable: string, key: string): Promise<Buffer | undefined> => {
      const path = this.#variables[variable] ?? settings.get(`http.${key}`);
      return path ? readFile(expandHome(path, this.#home)) : undefined;
    };
    const [name, value] = settings.get('http.extraheader')?.split(/:\s*(.*)/s, 2) ?? [];
    const headers = name ? { [name.toLowerCase()]: value } : {};
    if (this.#url.protocol !== 'https:') return { headers };
    const cert = await fileOf('GIT_SSL_CERT', 'sslcert');
    return {
      headers,
      ca: (await fileOf('GIT_SSL_CAINFO', 'sslcainfo')) ?? [
        ...tls.rootCertificates,
        ...tls.getCACertificates('system'),
      ],
      cert,
      key: (await fileOf('GIT_SSL_KEY', 'sslkey')) ?? cert,
      rejectUnauthorized: settings.get('http.sslverify') !== 'false' && !this.#variables.GIT_SSL_NO_VERIFY,
    };
  }

  async options(): Promise<RequestOptions & { headers: object }> {
    const settings = await (this.#settings ??= this.#readSettings());
    const signedIn = this.#authorization ? { authorization: this.#authorization } : {};
    return { ...settings, headers: { ...settings.headers, ...signedIn } };
  }

  async #find(): Promise<void> {
    const answer = await answerOf(
      [...this.#git, 'credential', 'fill'],
      this.#variables,
      `url=${this.#url.href}\n\n`,
    );
    const [user, password] = ['username', 'password'].map(
      (key) => new RegExp(`^${key}=(.*)$`, 'm').exec(answer ?? '')?.[1],
    );
    const netrc = (): Promise<string> => readFile(`${this.#home}/.netrc`, 'utf8').catch(() => '');
    this.#authorization =
      password === undefined ? inNetrc(await netrc(), this.#url.hostname) : basic(user ?? '', password);
  }

  /** Whether this call has found a sign-in that has not been tried yet. */
  async fill(): Promise<boolean> {
    const isFirst = !this.#filling;
    await (this.#filling ??= this.#find());
    return isFirst && this.#authorization !== undefined;
  }

  /** For a server that still asks for a sign-in. */
  problem(): string {
    const { host } = this.#url;
    return this.#authorization
      ? `${host} did not accept the sign-in that git has stored.`
      : `Git has no stored sign-in for ${host}.`;
  }
}
