// The paths that no wildcard in a mandate reaches: credentials, hidden files, and files that tools obey.
import { foldName, nameOf } from '../effects/paths.ts';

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

/** The names of files that hold data, and are never run as programs. */
export const INERT_NAME = /\.(?:md|txt|csv|tsv|json|jsonl|log|xml|html|rst|pdf|png|jpg)$/i;

/** The names of source files. Shell scripts, and the settings of builds and of CI, are not among them. */
export const SOURCE_CODE =
  /\.(?:go|rs|py|rb|php|java|kt|scala|swift|cs|[ch]|[ch]pp|cc|[cm]?[jt]s|[jt]sx|vue|svelte|s?css|exs?|dart|lua|zig|hs|ml|clj)$/;

export const TEST_FOLDER = /^(?:tests?|specs?|__tests__)$/;
