// Where a gate keeps its keys and tokens, and what each place is worth.
export type SecretStore = 'keychain' | 'systemd' | 'file';

/** Each completes "kept in …". */
export const SECRET_PLACES: Record<SecretStore, string> = {
  keychain: 'the keychain',
  systemd: 'a file that systemd-creds encrypts',
  file: 'a file that only your user can read',
};

const WORTH: Record<SecretStore, string> = {
  keychain: 'Secrets are kept in the keychain.',
  systemd:
    'There is no keychain, so secrets are kept in files that systemd-creds encrypts with a key of this machine.',
  file: 'There is no keychain, so secrets are kept in files that only your user can read. They are not encrypted, so a copy of the data folder reveals them.',
};

export const describeSecretStore = (store: SecretStore | undefined): string =>
  store ? WORTH[store] : 'The keychain cannot be reached from here, so no secret can be stored or read.';
