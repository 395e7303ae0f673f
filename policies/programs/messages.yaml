# Mail, chat, social media, payments and wallets.

mail mailx s-nail sendmail msmtp ssmtp mutt neomutt swaks sendemail:
  options: -a -A -c -b -r -f -F -i --to --from --server
  messages: -s -m
  looks: -bp
  publishes:
    '*, -t|--to': Sends an email {to $*|to $--to}

himalaya:
  place: in your mailbox
  options: -a --account -f --folder
  everyday: attachment download, account, message export, template write|reply|forward, flag
  publishes:
    send|write|reply|forward, message|template send, message write|reply|forward: Sends an email
  destroys:
    delete, message delete: Deletes {the email $*|emails}
    folder delete|purge|expunge: Deletes the emails in $1

gog gws gam gcalcli m365 mgc:
  place: in your account
  looks: agenda|calw|calm, ... events $
  everyday: auth|login|config, ... download|export, ... drafts create
  destroys: ... trash|rm|remove
  otherwise: publishes

slack slackcat discord telegram-send tg signal imsg wacli matrix-commander ntfy apprise:
  messages: -m -b -t
  looks: ... list|chats|history|search|receive|subscribe|watch|status|doctor
  everyday: login|auth|init|sync
  publishes:
    ... send|post|publish|pub|reply|upload: Sends a message ($0)
  otherwise: publishes

toot tweet twurl xurl bird bsky:
  place: on social media
  looks: timeline|read|thread|mentions|notifications|user|whoami
  everyday: login|auth
  otherwise: publishes

twilio sendgrid resend postmark mailgun:
  place: on the messaging service
  everyday: login|profiles:*|plugins*|config*
  otherwise: publishes

stripe:
  place: on Stripe
  options: -d --data --limit --expand
  looks: get|status|version|resources, ... retrieve|list|search, logs tail
  everyday: login|logout|listen|open|samples|completion|config, trigger|fixtures !--live
  publishes:
    refunds create: Refunds a payment on Stripe ($@)
    payouts|transfers|charges|payment_intents create|capture|confirm: Moves money on Stripe ($@)
  reads_credentials:
    config --list: Reads your Stripe keys
  otherwise: publishes

cast forge hardhat truffle anchor:
  options: -r --rpc-url --network
  local: --rpc-url=http://localhost:*|--rpc-url=http://127.0.0.1:*|--network=localhost|--network=hardhat
  publishes:
    send|publish|create|deploy|migrate, script --broadcast, run|ignition --network: Sends a transaction ($0 {$1})
  reads_credentials:
    wallet private-key|decrypt-keystore: Reads a wallet's private key
  otherwise: everyday

bitcoin litecoin electrum lncli lightning solana spl-token sui aptos near monero-wallet:
  local: -regtest|-testnet|--testnet|--url=localhost|--url=devnet|-u=localhost|-u=devnet
  publishes:
    ... send*|pay*|transfer*|withdraw|broadcast|openchannel|burn|delegate-stake: Moves money from your wallet ($@)
  reads_credentials:
    dumpprivkey|dumpwallet|getseed|getprivatekeys|getmasterprivate, listdescriptors true: Reads your wallet's private keys

lp lpr:
  publishes:
    ...: Prints {$*|its input} on paper

wormhole croc ffsend pastebinit wgetpaste:
  everyday: receive|download
  publishes:
    send|upload: Shares {$*|a file} over the internet
  otherwise: publishes
