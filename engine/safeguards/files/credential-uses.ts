// The uses of a credential that show it to nobody but the program that it is meant for.
import type { ProgramRun } from '../../effects/effects.ts';
import { nameOf } from '../../effects/paths.ts';
import { isEnvFile } from './credential-paths.ts';
import type { Flows } from './flows.ts';
import { itemsOf } from './path-table.ts';
import type { Touch } from './touch.ts';

/** These load a credential, look at it from the outside, or only pass its name on. */
const KEEPERS = new Set(
  itemsOf(`source, ., dotenv, dotenvx, env-cmd, direnv, export, declare, local, readonly, set, unset, ln, touch, test, [, [[
    ssh, ssh-add, ssh-keygen, ssh-copy-id, sftp, mosh, autossh, mkcert, keytool, jarsigner, apksigner, codesign
    ls, eza, exa, lsd, tree, stat, du, lsof, getfacl, lsattr, xattr, which, type, echo, printf, mkdir, rm, rmdir
    wc, file, cmp, cksum, md5, md5sum, shasum, sha1sum, sha256sum, sha512sum, chmod, chown, realpath, readlink`),
);
const LOADS_VARIABLES = /^(?:export|env|eval|source|\.|declare)$/;
/** An option whose value is the program's own key or settings. */
const OWN_CREDENTIAL =
  /^--?(?:[\w-]*(?:env|key|cert|config|credentials?|identity|secret|password|token|netrc|state|var|vars|exclude|ignore)[\w-]*|i|CA)$/i;
const PRINTS_NO_LINES =
  /^(?:-[a-zA-Z]*[qclL][a-zA-Z]*|--quiet|--silent|--count|--files-with(?:out)?-match(?:es)?)$/;

/** `grep -q KEY .env` and `cut -d= -f1 .env` show no value. */
function showsNoValues({ program, argv }: ProgramRun): boolean {
  if (/^(?:[ef]?grep|rg)$/.test(program)) return argv.some((word) => PRINTS_NO_LINES.test(word));
  const line = argv.join(' ');
  if (program === 'cut') return /-d ?= /.test(line) && /-f ?1(?: |$)/.test(line);
  if (program === 'awk') return /-F ?= /.test(line) && argv.some((word) => /^\{ ?print \$1 ?\}$/.test(word));
  return program === 'sed' && argv.some((word) => /^s(.)=\.[*+]\$?\1[^&\\]*\1g?$/.test(word));
}

function isHandedAsOwn({ spelled }: Touch, { argv, program }: ProgramRun): boolean {
  const name = nameOf(spelled);
  // A word that is not among the arguments came from a variable, such as KUBECONFIG.
  return argv.every((word, index) => {
    if (index === 0 || !word.replace(/\/$/, '').endsWith(name)) return true;
    const option = word.startsWith('-') ? word.split('=', 1)[0] : argv[index - 1];
    return (
      OWN_CREDENTIAL.test(option ?? '') &&
      (option !== '-i' || !/^(?:base64|xxd|perl|ruby|gpg)$/.test(program))
    );
  });
}

export function keepsToItself(touch: Touch, flows: Flows): boolean {
  const { act, run, path } = touch;
  if (!run || act === 'send') return false;
  if (KEEPERS.has(run.program) && (act === 'name' || run.judgedBy === 'effects' || run.named.length > 0))
    return true;
  if (act === 'name') return isHandedAsOwn(touch, run);
  if (showsNoValues(run)) return true;
  const printsTo = run.files.some(({ access }) => access !== 'read');
  const consumers = flows.consumersOf(run);
  const next = consumers.find(({ pipedFrom }) => pipedFrom.at(-1) === run);
  if (!printsTo && next && (showsNoValues(next) || next.program === 'wc')) return true;
  // `export $(grep -v '^#' .env | xargs)` is another way to write `source .env`.
  return (
    isEnvFile(path) &&
    consumers.some(({ program, wordsFrom }) => LOADS_VARIABLES.test(program) && wordsFrom.includes(run))
  );
}
