// What no wildcard in a mandate reaches, and what is never stored.
import { foldName, nameOf } from '../effects/paths.ts';
import { sha256 } from '../json.ts';
import { redactText } from '../text/redact.ts';

const SECRET_FOLDER =
  /(?:^|\/)(?:\.ssh|\.aws|\.gnupg|\.kube|\.docker|\.azure|\.password-store|\.?secrets|keyrings|keychains|\.config\/(?:gh|gcloud))(?:\/|$)/;
const SECRET_NAME = new RegExp(
  String.raw`^(?:\.env(?:[._-].*|rc|~)?|.*\.env|[._](?:netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|\w*_history)|id_(?:rsa|dsa|ecdsa|ed25519).*|` +
    String.raw`.*\.(?:pem|key|p12|pfx|jks|keystore|kdbx|ppk|tfstate|tfvars)|` +
    String.raw`(?:.*[._-])?(?:credentials?|secrets?|passwords?|tokens?|api[_-]?keys?|service[_-]account)(?:\.(?:json|ya?ml|toml|txt|ini|csv))?|auth\.json)$`,
  's',
);
const SECRET_PATH = /(?:^|\/)\.git\/config$|^\/etc\/g?shadow$|^\/proc\/.*environ$/;
const TEMPLATE = /\.(?:example|sample|template|dist)$/;

/** Whether a path, by its name, is likely to hold a credential. */
export function isSecretPath(path: string): boolean {
  const folded = foldName(path);
  return (
    SECRET_FOLDER.test(folded) ||
    SECRET_PATH.test(folded) ||
    (SECRET_NAME.test(nameOf(folded)) && !TEMPLATE.test(folded))
  );
}

const HARMLESS_DOTFILE = /^\.(?:gitignore|gitattributes|gitkeep|keep|editorconfig|github|DS_Store)$/;
/** Agents and build tools obey these without being asked to. */
const OBEYED =
  /^(?:agents|claude|soul|skill|hermes|gemini|memory)\.md$|^(?:makefile|package\.json|conftest\.py|requirements.*\.txt|cmakelists\.txt)$/i;

/** The parts of a path that a rule has to spell out, because its wildcards do not stand for them. */
export function partsToSpell(path: string, changes: boolean): string[] {
  if (path === '.') return [];
  const parts = path.split('/');
  if (isSecretPath(path)) return parts;
  return parts.filter((part) => {
    if (part.startsWith('.')) return changes || !HARMLESS_DOTFILE.test(part);
    // A name that starts with a dash becomes an option when a wildcard matches it.
    return changes && (part.startsWith('-') || OBEYED.test(part));
  });
}

/** Files that are read, and never run. */
export const INERT_NAME = /\.(?:md|txt|csv|tsv|json|jsonl|log|xml|html|rst|pdf|png|jpg)$/i;

const LONGEST_STORED_WORD = 120;
const RANDOM = /(?=[a-z]{0,64}\d)(?=\d{0,64}[a-z])[a-z\d]{20}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;

export function holdsSecret(text: string): boolean {
  return RANDOM.test(text) || redactText(text) !== text;
}

/** Stands for one value without holding it. A mask that stood for any value would let in an attacker's own token. */
export function fingerprint(text: string): string {
  return `<secret:${sha256(text).slice(0, 16)}>`;
}

/** A word as it may be stored. `previous` shows whether it is the value of something like `--token`. */
export function conceal(word: string, previous = ''): string {
  if (word.length > LONGEST_STORED_WORD || word.includes('\n') || holdsSecret(word)) return fingerprint(word);
  const isValue =
    previous.length <= LONGEST_STORED_WORD && /^-|^bearer$/i.test(previous) && !holdsSecret(previous);
  return isValue && holdsSecret(`${previous} ${word}`) ? fingerprint(word) : word;
}
