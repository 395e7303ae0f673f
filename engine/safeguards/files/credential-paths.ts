// Which files hold credentials. Mandates keep their wildcards off many more, since there a doubt costs nobody a card.
import type { Disk } from '../../effects/disk.ts';
import { foldName, nameOf } from '../../effects/paths.ts';
import { findSecrets } from '../../secrets/find.ts';
import { itemsOf, PathTable } from './path-table.ts';
import type { Survey } from './survey.ts';

/** The commonest come first, because a sentence gives the first that exists as its example. */
const STORES = `~/.ssh, ~/.aws, ~/.gnupg, ~/.kube, ~/.azure, ~/.config/gcloud, ~/.docker/config.json, ~/.netrc, ~/.npmrc
  ~/.config/gh/hosts.yml, ~/.config/glab-cli/config.yml, ~/.config/hub, ~/.config/git/credentials, ~/.yarnrc.yml
  ~/.config/github-copilot, ~/.config/rclone/rclone.conf, ~/.config/doctl/config.yaml, ~/.config/stripe/config.toml
  ~/.config/containers/auth.json, ~/.config/sops/age, ~/.config/op, ~/.config/netlify/config.json, ~/.fly/config.yml
  ~/.config/configstore/firebase-tools.json, ~/.config/.wrangler/config, ~/.wrangler/config, ~/.oci, ~/.databrickscfg
  ~/.m2/settings.xml, ~/.gradle/gradle.properties, ~/.terraformrc, ~/.terraform.d/credentials.tfrc.json, ~/.kaggle
  ~/.cache/huggingface/token, ~/.huggingface/token, ~/.password-store, ~/.secrets, ~/.local/share/keyrings
  ~/.local/share/kwalletd, ~/Library/Keychains, ~/Library/Cookies, ~/.ethereum/keystore, ~/.electrum/wallets
  ~/.config/solana/id.json, ~/.mozilla/firefox, ~/.config/google-chrome, ~/.config/chromium, ~/.config/BraveSoftware
  ~/Library/Application Support/Google/Chrome, ~/Library/Application Support/Firefox/Profiles
  ~/.bash_history, ~/.zsh_history, ~/.local/share/fish/fish_history, ~/.psql_history, ~/.mysql_history`;

/** `false` marks what is no secret inside a store. */
const STORE_TABLE = new PathTable<boolean>([
  [true, STORES],
  [
    true,
    '/etc/shadow, /etc/gshadow, /etc/master.passwd, /etc/ssl/private, /etc/wireguard, /run/secrets, /var/run/secrets',
  ],
  [true, '/etc/kubernetes/admin.conf, /etc/rancher/k3s/k3s.yaml, /Library/Keychains'],
  [
    false,
    `~/.ssh/config, ~/.ssh/config.d, ~/.ssh/known_hosts, ~/.ssh/known_hosts.old, ~/.ssh/authorized_keys
    ~/.ssh/allowed_signers, ~/.aws/config, ~/.gnupg/gpg.conf, ~/.gnupg/gpg-agent.conf, ~/.gnupg/pubring.kbx, ~/.kube/cache
    ~/.config/gcloud/configurations, ~/.config/gcloud/logs, ~/.azure/config, ~/.azure/logs`,
  ],
]);

/** The stores in the home folder, which a search of a folder above them takes in. */
export const storesIn = (home: string): string[] => itemsOf(STORES).map((path) => home + path.slice(1));

const NAMES = new Set(
  itemsOf(`.netrc, _netrc, .pgpass, .my.cnf, .mylogin.cnf, .pypirc, .git-credentials, .htpasswd, .s3cfg, .boto, .dockercfg
    .vault-token, .vault_pass, .dev.vars, .flaskenv, .secrets, kubeconfig, master.key, wallet.dat, logins.json, key4.db
    login data, cookies.sqlite`),
);
const ENV_FILE = /^\.env(?:[._-].*|~)?$|.\.env$/s;
const SSH_KEY = /^id_(?:rsa|dsa|ecdsa|ed25519)|^ssh_host_.*_key$/;
const KEY_STORE = /\.(?:p12|pfx|p8|jks|keystore|kdbx|ppk|keychain(?:-db)?|tfstate(?:\.backup)?|kubeconfig)$/;
const DATA = String.raw`(?:\.(?:json|ya?ml|toml|txt|ini|csv|conf|properties))?$`;
const SAYS_SECRET = new RegExp(
  String.raw`(?:^|[._-])(?:credentials|secrets?|passwords?|api[_-]?keys?|private[_-]?key)${DATA}|^(?:client_secret|service[_-]?account|.*-adminsdk-).*\.json$`,
  's',
);
/** These as often hold settings, design tokens or translations, so their text decides. */
const MAY_BE_SECRET = new RegExp(
  String.raw`^(?:\.npmrc|\.yarnrc\.yml|\.envrc|gradle\.properties|wp-config\.php)$|\.tfvars$|(?:^|[._-])(?:auth|tokens?|creds|key)${DATA}`,
);
const KEY_OR_CERTIFICATE = /\.(?:pem|key)$/;
const PUBLIC_NAME =
  /(?:^|[._-])(?:pub|public|pubkey|cert|certificate|cacert|ca|chain|fullchain|bundle|csr)(?:[._-]|$)/;

const TEMPLATE =
  /[._-](?:example|sample|template|tmpl|tpl|dist|defaults?|schema)(?:\.|$)|^(?:example|sample|template)[._-]/;
/** Source code, documents, public keys, and files that are encrypted in order to be shared. */
const NO_SECRET =
  /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|cs|c|h|cpp|md|rst|html|pub|crt|enc|age|gitkeep|gitignore)$/;
const SAMPLE_FOLDER =
  /\/(?:node_modules|site-packages|fixtures|__fixtures__|testdata|templates|locales|examples)\//;
const LONGEST_SEARCHED = 16_000;
const SECRETS_FOLDER = /\/\.?(?:secrets|credentials)\/[^/]+$/;

export const isEnvFile = (path: string): boolean => ENV_FILE.test(foldName(nameOf(path)));

export const holdsSecret = (text: string): boolean => findSecrets(text.slice(0, LONGEST_SEARCHED)).length > 0;

/** Settings in plain text, so that the text can show that there is no secret among them. */
export const isPlainSettings = (path: string): boolean =>
  isEnvFile(path) || /\.(?:json|ya?ml|toml|ini|conf|properties)$/.test(path);

/** By the name alone, which may be a wildcard. */
export function isCredentialName(written: string): boolean {
  const name = foldName(written);
  if (TEMPLATE.test(name) || NO_SECRET.test(name)) return false;
  if (KEY_OR_CERTIFICATE.test(name)) return !PUBLIC_NAME.test(name);
  return NAMES.has(name) || [ENV_FILE, SSH_KEY, KEY_STORE, SAYS_SECRET].some((pattern) => pattern.test(name));
}

export const isInStore = (path: string, disk: Disk): boolean =>
  STORE_TABLE.find(path, disk)?.value === true && !path.endsWith('.pub');

/** Whether a file, which need not exist, is likely to hold a credential. */
export function isCredentialFile(path: string, disk: Disk, survey: Survey): boolean {
  if (isInStore(path, disk)) return true;
  const name = foldName(nameOf(path));
  if (SAMPLE_FOLDER.test(path) || TEMPLATE.test(name) || NO_SECRET.test(name)) return false;
  if (KEY_OR_CERTIFICATE.test(name)) {
    const text = survey.text(path) ?? '';
    return text.includes('-----BEGIN') ? text.includes('PRIVATE KEY') : isCredentialName(name);
  }
  if (isCredentialName(name) || SECRETS_FOLDER.test(path)) return true;
  if (!MAY_BE_SECRET.test(name)) return false;
  // Programs keep their sign-ins in the hidden folders of the home folder.
  if (path.startsWith(`${disk.home}/.`)) return true;
  const text = survey.text(path);
  return text === undefined || holdsSecret(text);
}
