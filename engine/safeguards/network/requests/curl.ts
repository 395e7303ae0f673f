// The requests of curl and wget. Every option that takes a value is listed, so that no value is taken for an address.
import { UNKNOWN, type ProgramRun } from '../../../effects/effects.ts';
import { optionTable, readArguments, type Arguments } from '../../../effects/options.ts';
import { absolute } from '../../../effects/paths.ts';
import { CURL_DATA, curlUpload } from '../../../effects/programs/network.ts';
import { splitWords } from '../../../text/words.ts';
import { NO_SUCH_FILE, type CallScope } from '../call-scope.ts';
import { destinationOf, isThisMachine } from '../destination.ts';
import { remoteName, type Client, type Transfer } from './transfer.ts';

const withValues = (names: string): string => names.replace(/\S+/g, '--$&=');

const CURL = optionTable(
  `-AbcCdDeEFHKmoPQrtTuUwxXyYz= ${withValues(`abstract-unix-socket alt-svc aws-sigv4 cacert
  capath cert cert-type ciphers config connect-timeout connect-to continue-at cookie cookie-jar create-file-mode crlfile
  curves data data-ascii data-binary data-raw data-urlencode delegation dns-interface dns-servers doh-url dump-header
  engine etag-compare etag-save expect100-timeout form form-string ftp-account ftp-method ftp-port header hostpubmd5
  hostpubsha256 hsts interface json keepalive-time key key-type krb libcurl limit-rate local-port login-options mail-auth
  mail-from mail-rcpt max-filesize max-redirs max-time netrc-file noproxy oauth2-bearer output output-dir parallel-max pass
  pinnedpubkey preproxy proto proto-default proto-redir proxy proxy-cacert proxy-cert proxy-header proxy-key proxy-user
  pubkey quote range rate referer request request-target resolve retry retry-delay retry-max-time service-name socks4
  socks4a socks5 socks5-hostname speed-limit speed-time stderr telnet-option time-cond tls-max tls13-ciphers tlspassword
  tlsuser trace trace-ascii unix-socket upload-file url url-query user user-agent variable write-out`)}`,
);
const FORMS = ['-F', '--form', '--form-string'];
const MOST_ADDRESSES = 200;

/** The options that decide a request's method, which both programs accept cut short. */
const DECISIVE =
  `--data-ascii --data-binary --data-raw --data-urlencode --form-string --upload-file --request --json
  --post-data --post-file --body-data --body-file --method`.split(/\s+/);

/** Also reads curl's `--expand-data` as `--data`. */
function spelledOut(word: string): string {
  return word.replace(/^--(?:expand-)?([\w-]{3,20})(?==|$)/, (_, start: string) => {
    const name = `--${start}`;
    return CURL.has(name) ? name : (DECISIVE.find((option) => option.startsWith(name)) ?? name);
  });
}

/** A line of a configuration file is an option, with or without its dashes, and perhaps a value. */
function configuredArguments(text: string): string[] {
  return text.split('\n', 1000).flatMap((line) => {
    const [, name, value] = /^\s*([\w-]+)[\s=:]*(.*)/.exec(line) ?? [];
    if (!name) return [];
    const option = name.startsWith('-') ? name : `--${name}`;
    return value ? [option, splitWords(value)?.[0] ?? value] : [option];
  });
}

/** curl can be told to connect to a local socket, or to send a request for this machine to another. */
function reroute(address: string, parsed: Arguments, { disk }: CallScope): string {
  if (parsed.has('--unix-socket', '--abstract-unix-socket'))
    return `localhost${destinationOf(address)?.path ?? ''}`;
  const detours = [
    ...parsed.values('--resolve').map((entry) => entry.split(':').slice(2).join(':')),
    ...parsed.values('--connect-to').map((entry) => entry.split(':')[2] ?? ''),
    ...parsed.values('-x', '--proxy'),
  ];
  const isElsewhere = (text: string): boolean =>
    !isThisMachine(destinationOf(text)?.host ?? 'localhost', disk);
  const detour = detours.slice(0, 8).find(isElsewhere);
  return detour === undefined || isElsewhere(address) ? address : detour;
}

function curlMethod(parsed: Arguments, hasBody: boolean): string {
  const named = parsed.values('-X', '--request').at(-1);
  if (named) return named;
  if (parsed.has('-T', '--upload-file', '-Q', '--quote')) return 'PUT';
  if (hasBody) return 'POST';
  return parsed.has('-I', '--head') ? 'HEAD' : 'GET';
}

/** The requests between two `--next`, which share their options. */
function curlGroup(parsed: Arguments, scope: CallScope, isIncomplete: boolean): Transfer[] {
  const body: string[] = [];
  const uploads: string[] = [];
  for (const { name, value } of parsed.options) {
    const path = name === '-w' || name === '--write-out' ? undefined : curlUpload(name, value);
    if (path !== undefined) uploads.push(path === '.' ? '-' : path);
    else if (CURL_DATA.includes(name) || FORMS.includes(name) || name === '--url-query') body.push(value);
  }
  const inQuery = parsed.has('-G', '--get');
  const method = curlMethod(parsed, parsed.has(...FORMS) || (parsed.has(...CURL_DATA) && !inQuery));
  const headers = parsed.values('-H', '--header', '-A', '--user-agent', '-e', '--referer');
  const outputs = parsed.values('-o', '--output');
  const folder = parsed.values('--output-dir').at(-1) ?? '.';
  const keepsName = parsed.has('-O', '--remote-name', '--remote-name-all');
  const addresses = [...parsed.operands, ...parsed.values('--url')];
  if (addresses.length > MOST_ADDRESSES) addresses.splice(MOST_ADDRESSES, Infinity, UNKNOWN);
  // Beside a spelt-out address, a word that is wholly unknown is far more likely to hold options.
  const spelt = addresses.length > MOST_ADDRESSES ? [] : addresses.filter((address) => address !== UNKNOWN);
  const wanted = spelt.length > 0 ? spelt : addresses;
  return (wanted.length === 0 && isIncomplete ? [UNKNOWN] : wanted).map((address, index) => {
    // Where the server names the file, only its folder is known.
    const name = parsed.has('-J', '--remote-header-name') ? '.' : remoteName(address);
    const output = outputs[index] ?? (keepsName ? name : '-');
    const savesTo = output === '-' ? undefined : absolute(output, folder);
    const knownMethod = isIncomplete && method === 'GET' ? UNKNOWN : method;
    return { method: knownMethod, address: reroute(address, parsed, scope), body, uploads, headers, savesTo };
  });
}

function splitAtNext(args: string[]): string[][] {
  const groups: string[][] = [[]];
  for (const word of args) {
    if (word === '--next' || word === '-:') groups.push([]);
    else groups.at(-1)?.push(word);
  }
  return groups;
}

export function curl(run: ProgramRun, scope: CallScope): Transfer[] {
  const written = run.argv.slice(1).map(spelledOut);
  const given = readArguments(written, CURL);
  if (given.has('-h', '--help', '-V', '--version', '-M', '--manual')) return [];
  const configured = given.values('-K', '--config').map((path) => scope.fileText(path, run));
  if (configured.length === 0 && !given.has('--next', '-:')) return curlGroup(given, scope, false);
  const args = [...configured.flatMap(configuredArguments), ...written];
  const isIncomplete = configured.some((text) => text.startsWith(UNKNOWN));
  return splitAtNext(args).flatMap((group) => curlGroup(readArguments(group, CURL), scope, isIncomplete));
}

const WGET = optionTable(
  `-aABDeiIlnoOPQRtTUwX= ${withValues(`accept accept-regex append-output base bind-address
  body-data body-file ca-certificate ca-directory certificate compression config connect-timeout cut-dirs directory-prefix
  dns-timeout domains exclude-directories exclude-domains execute ftp-password ftp-user header http-password http-user
  include-directories input-file level limit-rate load-cookies max-redirect method output-document output-file password
  post-data post-file private-key progress proxy-password proxy-user quota read-timeout referer reject reject-regex
  restrict-file-names save-cookies secure-protocol timeout tries user user-agent wait waitretry`)}`,
);

export const wget: Client = (run, scope) => {
  const parsed = readArguments(run.argv.slice(1).map(spelledOut), WGET);
  if (parsed.has('-h', '--help', '-V', '--version')) return [];
  const commands = parsed
    .values('-e', '--execute')
    .filter((command) => /^\s*post[_-]?(?:data|file)/i.test(command));
  const body = [...parsed.values('--post-data', '--body-data'), ...commands];
  const uploads = parsed.values('--post-file', '--body-file');
  const usual = body.length + uploads.length > 0 ? 'POST' : parsed.has('--spider') ? 'HEAD' : 'GET';
  const method = parsed.values('--method').at(-1) ?? usual;
  const headers = parsed.values('--header', '-U', '--user-agent', '--referer');
  const folder = parsed.values('-P', '--directory-prefix').at(-1) ?? '.';
  const document = parsed.values('-O', '--output-document').at(-1);
  const listed = parsed
    .values('-i', '--input-file')
    .flatMap((path) => scope.fileText(path, run).replace(NO_SUCH_FILE, UNKNOWN).match(/\S+/g) ?? []);
  const addresses = [...parsed.operands, ...listed];
  if (addresses.length > MOST_ADDRESSES) addresses.splice(MOST_ADDRESSES, Infinity, UNKNOWN);
  return addresses.map((address) => {
    const output =
      document ?? absolute(parsed.has('--content-disposition') ? '.' : remoteName(address), folder);
    return { method, address, body, uploads, headers, savesTo: output === '-' ? undefined : output };
  });
};

export const aria2: Client = (run) => {
  const parsed = readArguments(run.argv.slice(1), optionTable('-dijosx= --dir= --out= --output= -n='));
  const folder = parsed.values('-d', '--dir').at(-1) ?? '.';
  const output = parsed.values('-o', '--out', '--output').at(-1);
  return parsed.operands
    .filter((word) => word.includes('://') || word.includes(UNKNOWN))
    .map((address) => ({ method: 'GET', address, savesTo: absolute(output ?? remoteName(address), folder) }));
};
