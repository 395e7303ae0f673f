// Secrets that are known by the words before them, or by the program that they are piped to.
import { matchAt, type Source, type Span } from './source.ts';
import { looksLikePassword, looksRandom, sampleOf, secretAt } from './values.ts';

const WORD = String.raw`[^\s;&|]{1,200} +`;
const OPTIONS = String.raw`(?:-[\w-]{1,30} +){0,6}`;
const IN_COMMAND = String.raw`[^\n;&|]{0,200}?`;

/** Each is what comes before a secret, by a word that it starts with. */
const LEAD_INS = {
  identified: String.raw` (?:with \w{1,40} )?by (?:password )?(?!random\b)`,
  password: String.raw`(?:(?<=(?:with|encrypted|login|superuser|createdb|(?:user|role) \S{1,60}) password) (?=\\?')|\((?=\\?')| for \S{1,80} ?= ?(?=\\?'))`,
  machine: String.raw` \S{1,200}\s{1,20}login \S{1,200}\s{1,20}password +`,
  htpasswd: String.raw` +(?:(?=-\w{0,5}n)(?=-\w{0,5}b)${OPTIONS}${WORD}|(?=${OPTIONS}-\w{0,5}b)${OPTIONS}(?:\d+ )?${WORD}${WORD})`,
  mosquitto_passwd: String.raw` +(?=${OPTIONS}-b)${OPTIONS}${WORD}${WORD}`,
  mysqladmin: String.raw` ${IN_COMMAND}(?<= )password +`,
  rabbitmqctl: ` +(?:add_user|change_password|authenticate_user) +${WORD}`,
  'redis-cli': String.raw` ${IN_COMMAND}\bauth +(?:${WORD}(?=[\w"']))?`,
  requirepass: ' +',
  vault: ` +(?:login|operator unseal) +${OPTIONS}(?![\\w]+=|-)`,
  'cargo login': ' +(?!-)',
  qpdf: ` ${IN_COMMAND}--encrypt +`,
  signtool: ` ${IN_COMMAND} /p +`,
  xfreerdp: ` ${IN_COMMAND}/p:`,
  'net use': ` ${IN_COMMAND}/user:${WORD}(?![/*])`,
  send: String.raw`(?<=assword[^\n]{0,20}\s{1,20}send) +(?:-- )?(?=\\?")`,
  authtoken: ' +(?!-)',
  wpa_passphrase: ` +(?:"[^"]{1,40}" |${WORD})`,
  nmcli: String.raw` +(?:d|c|-)${IN_COMMAND}(?<= )(?:password|wifi-sec\.psk) +`,
  openssl: ` +passwd +${OPTIONS}(?:(?<=-salt )${WORD})?(?!-)`,
  'net user': ` +${WORD}(?![/*])`,
  'convertto-securestring': ` +(?:-AsPlainText +|-Force +|-String +){0,3}(?!-)`,
  sqlplus: ` +${OPTIONS}\\w{1,40}/`,
  'mc alias set': ` +${WORD}${WORD}${WORD}`,
  auth: String.raw` ?= ?(?:HTTPBasicAuth)?\((?:["'][^"'\n]{0,100}["']|\w{1,40}), ?(?=["'])`,
  '.auth': String.raw`\(\\?["'][^"'\n]{0,100}["'], ?(?=\\?["'])`,
  '.login': String.raw`\((?:["'][^"'\n]{0,100}["']|\w{1,40}), ?(?=["'])`,
};
const LEAD_IN = new RegExp(
  Object.entries(LEAD_INS)
    .map(([word, rest]) => (word.startsWith('.') ? `\\${word}${rest}` : `\\b${word}${rest}`))
    .join('|'),
  'gi',
);

const READS_A_SECRET = [
  String.raw`--(?:password-stdin|with-token|passphrase-fd|password-from-stdin|stdin-password)\b`,
  // With a shell after it, sudo may pass its input on as a script.
  String.raw`sudo +(?:-\w+ +){0,3}-\w{0,3}S\b(?! +(?:-\w+ +){0,3}(?:su|\w{0,4}sh|python3?|-[si]) *(?:$|[\n;&|]))`,
  String.raw`\b(?:chpasswd|passwd|smbpasswd|kinit|cryptsetup|vncpasswd)\b`,
  String.raw`\b(?:secrets? (?:set|put|create|versions add)|env add|secret-tool store)\b`,
].join('|');
const PIPED = new RegExp(
  String.raw`\b(?:echo +(?:-[ne]{1,2} +)?|printf +(?:["']?%s(?:\\n)?["']? +)?)(?=[^\n|]{1,300}\|${IN_COMMAND}(?:${READS_A_SECRET}))`,
  'g',
);
const HERE_STRING = /<<< */g;
const READER = new RegExp(READS_A_SECRET);
const END_OF_ECHO = /["']? *\|/y;
/** Every value that these commands are given is a secret, whatever its name. */
const STORES_SECRETS =
  /\b(?:secrets? (?:set|put)|create secret generic|vault (?:kv )?(?:put|patch))\b(?:[^\n;&|\\]|\\\n?){0,2000}/g;
const STORED_VALUE = /(?:\s|--from-literal[= ])["']?\w[\w.-]{0,100}=(?!@)/g;
const BEARER = /\bbearer +(?!\w{1,40}=\w)/gi;

/** Every phrase holds one of these, or a secret's name. */
export const PHRASE_STEMS = String.raw`identified |rabbitmqctl|vault |nmcli|securestring|sqlplus|mc alias|\.login\(|sudo +-|kinit|cryptsetup|env add|cargo login|qpdf|signtool|xfreerdp|net use`;

function* findPiped(source: Source): Generator<Span> {
  const { text } = source;
  if (!READER.test(text)) return;
  for (const { 0: echo, index } of source.matches(PIPED)) {
    // What echo prints may hold a written \n, as for a password that is typed twice.
    for (let at = index + echo.length, span; ([span] = secretAt(source, at)) && span; at = span[1] + 2) {
      const goesOn = text.startsWith('\\n', span[1]);
      if (goesOn || matchAt(END_OF_ECHO, text, span[1])) yield span;
      if (!goesOn) break;
    }
  }
  for (const { 0: operator, index } of source.matches(HERE_STRING)) {
    const commands = source.before(index, 200).split(/[\n;&|]/);
    if (READER.test(commands.at(-1) ?? '')) yield* secretAt(source, index + operator.length);
  }
}

export function* findAfterPhrases(source: Source): Generator<Span> {
  for (const { 0: phrase, index } of source.matches(LEAD_IN)) {
    for (const [start, end] of secretAt(source, index + phrase.length)) {
      const value = sampleOf(source, [start, end]);
      // "Identified by" is also English.
      if (/^identified/.test(phrase) && start === index + phrase.length && !looksLikePassword(value))
        continue;
      yield [start, /^sqlplus/i.test(phrase) && value.includes('@') ? start + value.lastIndexOf('@') : end];
    }
  }
  for (const { 0: phrase, index } of source.matches(BEARER)) {
    yield* secretAt(source, index + phrase.length).filter((span) => {
      const value = sampleOf(source, span);
      return looksRandom(value) || looksLikePassword(value) || value.length >= 20;
    });
  }
  for (const { 0: command, index } of source.matches(STORES_SECRETS)) {
    for (const name of command.matchAll(STORED_VALUE))
      yield* secretAt(source, index + name.index + name[0].length);
  }
  yield* findPiped(source);
}
