// Short options that take a password. They mean that only after their own program: `-p` is also a port, and `mkdir -p`.
import { matchAt, MOST_PLACES, type Source, type Span } from './source.ts';
import { isPlaceholder, looksLikePath, looksRandom, sampleOf, secretAt } from './values.ts';

interface Program {
  /** A pattern without groups. A space stands for the gap before a subcommand. */
  name: string;
  /** Options whose value is the next word, or is joined to them. */
  options?: string[];
  /** Options whose value is only ever joined: `mysql -p name` asks for a password, and opens the database `name`. */
  joined?: string[];
  /** Options whose value is a user and a password, as in `user:password`. */
  logins?: string[];
  /** What follows its own options is another command. */
  wraps?: boolean;
}

const PROGRAMS: Program[] = [
  {
    name: String.raw`mysql(?:dump|admin|import|show|check|pump|binlog|slap|sh)?|mariadb(?:-\w+)?|mariabackup|xtrabackup`,
    joined: ['-p'],
  },
  { name: '7z[ar]?|7zz|rar|unrar', joined: ['-p', '-hp'] },
  { name: 'sshpass', options: ['-p'], wraps: true },
  { name: '(?:redis|valkey|keydb)-(?:cli|benchmark)', options: ['-a'] },
  {
    name: 'mongo(?:sh|dump|restore|export|import|stat|top|files)?|cqlsh|cypher-shell|mycli|mydumper|myloader|couchbase-cli|rabbitmqadmin|beeline|useradd|usermod|cifscreds|xfreerdp|rdesktop|evil-winrm',
    options: ['-p'],
  },
  {
    name: '(?:docker|podman|buildah|nerdctl|skopeo|oras|crane|helm|regctl|az|oc|cf|finch) login|twine upload|az (?:sql|postgres|mysql)',
    options: ['-p'],
  },
  {
    name: 'sqlcmd|bcp|osql|isql|tsql|mssql-cli|mosquitto_(?:pub|sub|rr)|zip|unzip|zipcloak|ipmitool',
    options: ['-P'],
  },
  { name: 'ldap(?:search|add|modify|delete|whoami|compare|modrdn)', options: ['-w'] },
  { name: 'ldappasswd', options: ['-w', '-s', '-a'] },
  { name: 'slappasswd', options: ['-s'] },
  { name: 'ssh-keygen', options: ['-N', '-P'] },
  { name: 'openssl', options: ['-k', '-K', '-hmac', '-passin', '-passout'] },
  { name: 'snmp(?:get|walk|set|bulkwalk|getnext)', options: ['-c', '-A', '-X'] },
  { name: 'security (?:add-(?:generic|internet)-password)', options: ['-w'] },
  { name: 'security (?:unlock|create)-keychain', options: ['-p'] },
  { name: 'security import', options: ['-P'] },
  { name: 'plink|pscp|psftp|putty', options: ['-pw'] },
  { name: 'influx|doctl', options: ['-t'] },
  { name: 'gh secret', options: ['-b', '--body'] },
  { name: 'az secret|aws put-parameter', options: ['--value'] },
  { name: 'nuget', options: ['-k'] },
  { name: 'curl', options: ['-b'], logins: ['-u', '--user', '-U', '--proxy-user', '-E', '--cert'] },
  { name: 'https?|xh', logins: ['-a', '--auth'] },
  { name: 'ab', logins: ['-A', '-P'] },
  { name: 'lftp|smbclient|rpcclient|smbget|etcdctl', logins: ['-u', '-U', '--user'] },
  { name: 'skopeo|podman|buildah', logins: ['--creds', '--src-creds', '--dest-creds'] },
];

const patternOf = ({ name }: Program): string => name.replaceAll(' ', String.raw`\b[^\n;&|]{1,60}?\b`);

export const OPTION_STEM = String.raw`[\s"']-`;

// After a slash it is a program only in a folder of programs: /var/lib/mysql is data.
const PROGRAM = new RegExp(
  String.raw`(?<![\w.@:-]|--name[ =]|(?<!bin|\.)[/\\])(?:(${PROGRAMS.map(patternOf).join(')|(')}))(?:\.exe)?(?=[\s"'\\])`,
  'g',
);
const STEP = /\\\r?\n|[\n;&|]|(?<=[\s"'])--?[A-Za-z][\w-]{0,20}|["']/g;
const BEFORE_VALUE = /=|(?:\\?["'], ?(?=\\?["'])|(?:[ \t]|\\\r?\n){1,80})/y;
const ONLY_OPTIONS = /^(?:[\s"',\\]+-\w+)*[\s"',\\]+$/;
/** What these letters are to `docker run` and `find`, whose commands often name a database too. */
const NOT_A_PASSWORD = /^(?:[\d.]+:[\d:]+(?:\/\w+)?|rint[f0]?|erm|rune|ath)$/;
const MOST_PROGRAMS_IN_A_COMMAND = 4;

/** A known program whose command has not ended at the point reached. */
interface OpenCommand {
  program: Program;
  /** Where its name ends. */
  from: number;
  /** The end of the last quoted argument, inside which a semicolon does not end the command. */
  quotedUntil: number;
}

/** The password of `user:password`; or the user, where that is a key, as in `curl -u KEY:`. */
function passwordOfLogin(source: Source, at: number): Span[] {
  const [start, end] = source.valueAt(at);
  const login = sampleOf(source, [start, end]);
  const mark = login.search(/[:%,]/);
  if (mark < 0) return [];
  const user = login.slice(0, mark);
  const isKey =
    !isPlaceholder(user) && login.length - mark <= 2 && (login.endsWith(':') || looksRandom(user));
  if (isKey && source.plainEnd(start) === end && !/["']\w/.test(source.text.slice(end, end + 2)))
    return [[start, start + mark]];
  if (start === at) return secretAt(source, start + mark + 1);
  return isPlaceholder(login.slice(mark + 1)) ? [] : [[start + mark + 1, end]];
}

/** Where the value of `option` starts, if `word`, which is at `at`, is that option. */
function valueOf(
  source: Source,
  word: string,
  at: number,
  option: string,
  mayStandApart: boolean,
): number | undefined {
  const isShort = option.length === 2;
  // In curl -su, the last of several letters takes the next word.
  const isBundled =
    isShort && mayStandApart && /^-[sSfLkivqrxe]{1,4}.$/.test(word) && word.endsWith(option.charAt(1));
  if (word === option || isBundled) {
    const gap = matchAt(BEFORE_VALUE, source.text, at + word.length)?.[0] ?? '';
    const start = at + word.length + gap.length;
    if (gap === '' || gap === '=') return start;
    return mayStandApart && !/^\\?["']?-/.test(source.text.slice(start, start + 3)) ? start : undefined;
  }
  const isOtherOption = /^-(?:keyout|key|keyform|keyfile|kdf|type|token)$/.test(word);
  const isJoined = (isShort || !mayStandApart) && word.startsWith(option) && !isOtherOption;
  return isJoined ? at + option.length : undefined;
}

function secretsOfOption(source: Source, { program, from }: OpenCommand, word: string, at: number): Span[] {
  const { options = [], joined = [], logins = [], wraps } = program;
  if (wraps && (at - from > 80 || !ONLY_OPTIONS.test(source.text.slice(from, at)))) return [];
  for (const option of [...options, ...joined, ...logins]) {
    const start = valueOf(source, word, at, option, !joined.includes(option));
    if (start === undefined) continue;
    if (logins.includes(option)) return passwordOfLogin(source, start);
    return secretAt(source, start).filter((span) => {
      const value = sampleOf(source, span);
      // curl -b takes cookies or a file of them.
      return !NOT_A_PASSWORD.test(value) && !(option === '-b' && looksLikePath(value));
    });
  }
  return [];
}

/** A program is recognised wherever it stands, so wrappers, nested shells and lists of arguments need no rules. */
export function* findPasswordOptions(source: Source): Generator<Span> {
  const { text } = source;
  let next = matchAt(PROGRAM, text, 0);
  let commands: OpenCommand[] = [];
  for (let at = 0, left = MOST_PLACES; left-- > 0 && (next || commands.length > 0);) {
    const step = matchAt(STEP, text, commands.length === 0 && next ? Math.max(at, next.index) : at);
    if (!step) return;
    for (; next && next.index < step.index; next = matchAt(PROGRAM, text, next.index + next[0].length)) {
      const program = PROGRAMS[next.findIndex((group, index) => index > 0 && group) - 1];
      if (program) commands.push({ program, from: next.index + next[0].length, quotedUntil: 0 });
      if (commands.length > MOST_PROGRAMS_IN_A_COMMAND) commands.shift();
    }
    const { 0: word, index } = step;
    at = index + word.length;
    if (word.startsWith('-')) {
      const [span] = commands.flatMap((each) =>
        index > each.from ? secretsOfOption(source, each, word, index) : [],
      );
      if (span) yield span;
      // The search goes on before the value's closing quote, since that quote may also end an outer argument.
      if (span) at = Math.max(at, span[1]);
    } else if (word === '"' || word === "'") {
      const close = source.quoting.quotes.get(index)?.close ?? 0;
      for (const each of commands) each.quotedUntil = Math.max(each.quotedUntil, close);
    } else if (!word.startsWith('\\')) commands = commands.filter(({ quotedUntil }) => quotedUntil > index);
  }
}
