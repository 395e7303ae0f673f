// The uses of a credential that show it to nobody but the program that it is meant for.
import type { ProgramRun } from '../../effects/effects.ts';
import { nameOf } from '../../effects/paths.ts';
import { isEnvFile } from './credential-paths.ts';
import type { Flows } from './flows.ts';
import { itemsOf } from './path-table.ts';
import type { Touch } from './touch.ts';

/** These load a credential that they are handed, open it for the founder, or only pass its name on. */
const SHOWS_NOTHING = new Set(
  itemsOf(`source, ., dotenv, dotenvx, env-cmd, direnv, export, declare, local, readonly, set, unset, virtualenv
    ssh, ssh-add, ssh-keygen, ssh-copy-id, sftp, mosh, autossh, mkcert, keytool, jarsigner, apksigner, codesign
    ls, eza, exa, lsd, tree, stat, du, lsof, getfacl, lsattr, xattr, which, type, realpath, readlink, [[
    ln, touch, mkdir, rm, rmdir, open, xdg-open, code`),
);
/** These read a file, and print nothing of it. */
const MEASURES = new Set(itemsOf('wc, file, cmp, cksum, md5, md5sum, shasum, sha1sum, sha256sum, sha512sum'));
const LOADS_VARIABLES = /^(?:export|env|eval|source|\.|declare)$/;
/** An option whose value is the program's own key or settings. */
const OWN_CREDENTIAL =
  /^--?(?:[\w-]*(?:env|key|cert|config|credentials?|identity|secret|password|token|netrc|state|var|vars|exclude|ignore)[\w-]*|i|CA)$/i;
const PRINTS_NO_LINES =
  /^(?:-[a-zA-Z]*[qclL][a-zA-Z]*|--quiet|--silent|--count|--files-with(?:out)?-match(?:es)?)$/;

/** A pattern such as `^[A-Z_]+=`, which cannot match past the name of a variable. */
const MATCHES_NAME = /^\^(?:\[(?:A-Z|a-z|0-9|_)+\]|\[\^#?=#?\]|\\w)\\?[*+]=?$/;

/** `grep -q KEY .env` and `cut -d= -f1 .env` show no value. */
function showsNoValues({ program, argv }: ProgramRun): boolean {
  if (/^(?:[ef]?grep|rg)$/.test(program)) {
    const printsOnlyNames =
      argv.some((word) => /^-[a-zA-Z]*o/.test(word)) && argv.some((word) => MATCHES_NAME.test(word));
    return printsOnlyNames || argv.some((word) => PRINTS_NO_LINES.test(word));
  }
  if (MEASURES.has(program)) return true;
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

export function staysPrivate(touch: Touch, flows: Flows): boolean {
  const { act, run, path } = touch;
  if (!run || act === 'send') return false;
  if (showsNoValues(run)) return true;
  // What a wildcard hands to an unknown program is recorded as read, too.
  const isHanded = act === 'name' || (run.wildcards.length > 0 && SHOWS_NOTHING.has(run.program));
  if (isHanded)
    return SHOWS_NOTHING.has(run.program) || run.argv.includes('venv') || isHandedAsOwn(touch, run);
  const consumers = flows.consumersOf(run);
  const next = consumers.find(({ pipedFrom }) => pipedFrom.at(-1) === run);
  if (next && showsNoValues(next) && run.files.every(({ access }) => access === 'read')) return true;
  // `export $(grep -v '^#' .env | xargs)` is another way to write `source .env`.
  const loaders = [run, ...consumers.filter(({ wordsFrom }) => wordsFrom.includes(run))];
  return isEnvFile(path) && loaders.some(({ program }) => LOADS_VARIABLES.test(program));
}
