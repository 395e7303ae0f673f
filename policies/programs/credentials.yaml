# Password managers, keychains, secret stores and keys.

security:
  options: -a -s -l -D -j -k
  messages: -p
  reads_credentials:
    find-generic-password|find-internet-password: Reads {the password for $-s|a password} from the keychain
    dump-keychain|export: Reads the whole keychain
  destroys:
    delete-*: Deletes from the keychain ($0)
  changes_machine:
    add-*|import|unlock-keychain|set-*|authorizationdb|remove-trusted-cert: Changes the keychain ($0)
  otherwise: everyday

secret-tool keyring kwallet-query cmdkey keyctl:
  reads_credentials:
    lookup|search|get|print|read|pipe, -r|--read-password: Reads a password from the keyring
  destroys:
    clear|del: Deletes a password from the keyring
  changes_machine:
    store|set: Stores a password in the keyring

pass gopass passage:
  flags: -c --clip -o --password -q --qrcode
  looks: $, ls|list|find|search|version
  everyday: init|git|insert|generate|edit|mv|cp
  publishes:
    git push, sync: Pushes the password store
  destroys:
    rm|remove|delete: Deletes the password $1
  reads_credentials:
    show|otp|grep|cat, *: Reads {the password $1|passwords}

op:
  place: in 1Password
  options: --vault --account --fields --env-file -i -o
  starts: run
  looks: whoami, * list|ls, vault|user|group|account get
  everyday: signin|signout|run|completion|update
  reads_credentials:
    read, item|document get, get item: Reads {$1|a secret} from 1Password
    inject: Fills a file with secrets from 1Password
  otherwise: publishes

bw bws rbw lpass dcli keepassxc keeper:
  place: in the password manager
  looks: status|ls|sync|generate|lock
  reads_credentials:
    get|show|export|clip|unlock|password|note|code, list items, secret get|list: Reads from the password manager ($0 {$1})
  destroys: rm
  otherwise: publishes

vault bao:
  place: in Vault
  options: -mount -field -format -address -namespace
  looks: status|version|list, * list, kv metadata get, policy read
  everyday: server|agent|login
  reads_credentials:
    read|unwrap, kv get: Reads {the secret $1|a secret} from Vault
    print token, token create|lookup: Reads a Vault token
  destroys: secrets|auth disable, token|lease revoke
  otherwise: publishes

doppler infisical chamber berglas teller credstash conjur:
  place: in the secret store
  options: -p -c
  starts: run
  everyday: run|exec|login|setup|init|scan, secrets $ --only-names
  reads_credentials:
    secrets $, secrets get|download|substitute, export|read|env|access|get|getall, variable get, configure get token: Reads secrets from the secret store
  otherwise: publishes

aws-vault:
  starts: exec *
  reads_credentials:
    export, exec * --json: Reads your AWS credentials

sops ansible-vault git-crypt dotenvx age rage agenix ejson eyaml systemd-creds:
  reads_credentials:
    decrypt|view|export-key|get|keypair, -d|--decrypt: Decrypts {$1|secrets}
  otherwise: everyday

gpg:
  options: -o -r -u --recipient --keyserver --homedir
  reads_credentials:
    --export-secret-keys|--export-secret-key|--export-secret-subkeys: Exports your private GPG keys
    -d|--decrypt: Decrypts {$1|its input}
  destroys:
    --delete-secret-keys|--delete-secret-key|--delete-secret-and-public-key|--delete-secret-and-public-keys: Deletes a private GPG key
  publishes:
    --send-keys|--send-key: Publishes a key to a key server
  otherwise: everyday

lazagne mimikatz: reads_credentials

ssh-keygen:
  options: -f -t -b -C -F -R -E -s -I -n -Y
  messages: -N -P
  looks: -l|-F|-y|-L|-Y|-Q
  changes_machine:
    '!-f|-R|-l|-F|-y|-L|-Y|-Q': Creates an SSH key in ~/.ssh, or replaces one
    -f=*.ssh/* !-l|-F|-y|-L|-Y|-R: Creates, replaces or changes the SSH key $-f
    -R: Forgets the SSH host key of $-R
  otherwise: everyday

ssh-add:
  looks: -l|-L
  changes_machine:
    ...: Changes which keys the SSH agent holds

ssh-import-id ssh-import-id-gh:
  changes_machine:
    ...: Lets the keys of $* sign in to this machine

ssh-copy-id:
  options: -i -p -o
  dry_run: -n
  publishes:
    ...: Lets a key sign in to $1
