# The general rules, for a program or a subcommand that no table lists. docs/programs.md explains the patterns.
#
# The program's name and its first subcommands are cut into parts, so `db:drop`, `drop-db` and `dropDb` are two each.
# The first part at which a pattern fits decides: `status deploy` looks, and `deploy api` may deploy.
'*':
  options:
    --config --configuration --mode --profile --name --filter --grep --match --pattern --exclude --include --skip
    --only --output --format --branch --base --label --type --dir --directory --cwd --path --file --project --env
    --environment --stage --region --namespace --context --host --port --user --username --preset --suite
  flags: --force --yes --all --quiet --verbose --recursive --debug -y
  messages:
    --message --msg --title --body --text --subject --notes --note --description --desc --comment --content
    --summary --reason --prompt --caption --password --passphrase --token --api-key --private-key --otp
  dry_run: --dry-run|--dryrun|--dry_run|--dry|--what-if|--whatif|-WhatIf|-whatif|--noop|--no-op|--no-act|--simulate|--pretend
  local: DRY_RUN=1|DRY_RUN=true|DRYRUN=1|--local
  looks:
    - list|ls|get|describe|show|view|status|info|inspect|log|logs|tail|history|search|find|query|count|cat|print|diff|compare
    - help|man|docs|explain|version|whoami|plan|preview|check|validate|verify|lint|doctor|audit|stats|top|watch|wait|read|dry
    - retrieve|display|lookup|detect|estimate|usage|health|ping|analyze|analyse|summary|current|exists
    - deploy(s)|release(s)|publish|push|upload|send|rollback|ship|purge|delete|submit|post|invite|payout|refund|transfer|rollout
      list|ls|get|describe|show|view|status|info|inspect|log|logs|history|diff|help|plan|check|validate|verify|lint|dry|watch|retrieve
    - build|test|package|update|hook(s)|sync|migrate list|ls|get|describe|show|view|status|info|log|logs|history
  everyday:
    - build|compile|assemble|bundle|package|pack|test(s)|spec|e2e|bench|benchmark|coverage|typecheck|format|fmt
    - generate|gen|codegen|init|new|scaffold|make|install|uninstall|add|download|fetch|pull|clone|open|edit|prepare|render
    - convert|parse|extract|crawl|scrape|train|plot|mock|fake|simulate|serve
    - release build|note(s)|changelog|mode|debug|test(s)|bundle|package|prepare|prep|dir|local|lock
    - deploy|publish|push|upload local|locally|localhost|config|tests|spec
    - publish to maven local
    - cache(s)|tmp|temp & delete|purge|wipe|drop|flush|clear|clean|prune|rm|remove|reset|nuke
    - delete|purge|wipe|drop|flush|nuke build|dist|css|node|deps|artifacts|coverage|pyc|pycache|unused
    - drop|delete|truncate duplicate(s)|dupes|column(s)|text|string(s)|whitespace|na|nulls|outliers
    - drop down|shadow|zone|in, transfer & learning|style|function
    - post install|build|process|processing|css|commit|merge|checkout|test|create|start
    - pre push|release|publish|deploy, hook(s)
  changes:
    - create|update|upsert|set|unset|put|patch|scale|enable|disable|toggle|stop|restart|reboot|rename|move|insert|write
    - apply|sync|up|upgrade|downgrade|migrate|seed|backfill|reindex|import|load|exec|execute|trigger|rotate|cancel
    - db|migrate|migration(s) rollback
    - db|schema|prisma|drizzle push !--force-reset|--accept-data-loss
  publishes:
    deploy|redeploy|undeploy|rollout|rollback|promote|provision, build deploy, build|test and deploy, go live: May deploy
    publish|republish|unpublish|release|ship|yank, build publish, build|test and publish|release: May publish
    push|upload, build push|upload, build|test and push|upload: May upload
    send|resend|sendmail|reply|tweet|toot|broadcast|announce|invite|post|submit: May send something
    mail|email|notify|dm|comment|share $, sms, mail|email|notify|message team|users|customers|subscribers|slack|all: May send a message
    mail|email|sms|text|notify|message|msg|call|share|forward|event --to|--with|--channel|--recipient|--attendee: May send a message
    comment(s)|message(s)|email(s)|sms|post(s) create|new|add|post|write: May send a message
    campaign(s)|newsletter(s) & launch|start|schedule: May send a message
    pay|payout|refund|transfer|withdraw|purchase|buy|sell, charge|trade $, charge card(s)|customer(s): May move money
    order(s)|trade(s) create|place|cancel, create|place|cancel order(s)|trade(s), charge|swap|stake --amount, trade btc|eth|sol: May move money
    invoice(s)|payment(s)|refunds|charge(s)|payouts|transfers & create|update|cancel|capture|void|finalize: May move money
    ? issue(s)|ticket(s)|pr|mr|incident(s)|alert(s)|review(s)
      create|new|add|open|update|edit|close|reopen|merge|comment|assign|approve|reject|resolve|ack|acknowledge|transition|move
    : May write to a tracker
    create|open|update|close|merge|resolve issue(s)|ticket(s)|pr|mr|comment|incident(s), create release $: May write to a tracker
    pull|merge request(s) create|new|update|close|merge|approve, approve: May write to a tracker
    subscription(s)|customer(s)|contacts|leads|deals|webhook(s) & create|update|cancel, webhook(s) add: May change an account
    dns|domain(s)|secret(s) & create|update|set|put|rotate, dns|domain(s)|secret(s) add, dns record(s) add|create|update|set: May change a service's settings
    flag(s) & enable|disable|toggle, flag(s) create|update, maintenance on|off|enable|disable, cdn & invalidate|purge: May change a service's settings
    cache purge|invalidate --zone|--zone-id|--distribution-id|--everything: May change a service's settings
    deployment(s)|instance(s)|cluster(s)|bucket(s)|vm(s)|droplet(s) & create|update|scale|resize|restart|reboot|launch: May change a server
    server(s) create|update|scale|reboot, infra|infrastructure & apply|up, scale --replicas|--count, apply|up --auto-approve|-auto-approve: May change a server
    pipeline(s)|workflow(s)|job(s)|dag(s)|ci|deployment(s) & trigger|dispatch|rerun, deployment(s) run: May start a job elsewhere
    new|set|update az|azure|ad|mg, invoke command -ComputerName|-Session: May change a server
    revoke|ban|suspend|offboard, grant access|role|admin, user(s)|member(s) add|create|update --role|--admin|--team|--org: May change who has access
    member(s)|collaborator(s)|permission(s) & add|grant, user(s)|account(s) & deactivate|disable, reset & password, reset admin password: May change who has access
    --deploy|--publish|--push|--upload|--send|--broadcast|--invite|--tweet: May publish
  destroys:
    - delete|del|destroy|drop|dropdb|purge|terminate|wipe|erase|nuke|truncate|teardown|obliterate|expunge|shred
    - remove az|azure|ad|mg, clear recycle
    - rm|remove|clear|prune|cleanup all|old|stale|inactive|expired records|rows|users|accounts|backups|snapshots|data
    - deprovision|decommission|flushall|flushdb|resetdb, tear down, factory reset
    - log(s)|history|package|bundle|build|version|preview|hook(s) delete|destroy|purge|wipe, history clear
    - db|database(s)|data|schema|table(s)|collection(s)|record(s)|queue(s)|topic(s)|mailbox|inbox|trash|prod|production
      & reset|rm|remove|flush|clear|prune|empty|recreate
    - volume(s)|bucket(s)|disk(s)|pool(s)|snapshot(s)|backup(s)|cluster(s)|instance(s)|server(s)|vm(s)|stack(s)|deployment(s)
      & reset|rm|remove|flush|clear|prune|empty|recreate
    - user(s)|account(s)|tenant(s)|org(s)|project(s)|site(s)|repo(s)|repository|application(s)|domain(s)|secret(s) & rm|remove
    - db|database(s)|volume(s) & clean|restore, migrate|migration(s) reset|fresh, db fresh, index reset|rm|remove|clear
    - backup(s)|snapshot(s) restore, cluster|stack|infra|env|environment & down, kill cluster|instance(s), format disk|drive|partition
    - reset --force|--hard|--all|--yes, rm|remove|flush|clear|empty|prune --all|--recursive|--older-than
    - --delete|--destroy|--purge|--wipe|--erase|--drop|--delete-all|--reset-db|--drop-db|--drop-tables|--truncate|--force-reset
  reads_credentials:
    - secret(s)|password(s)|credential(s)|creds|token|apikey|mnemonic & get|show|read|reveal|view|print|export|decrypt|dump|fetch
    - secret(s)|password(s)|credential(s)|creds|keychain|keyring|vault access|download|pull|cat|get|show|read|export|dump
    - get|show|reveal|print|export|dump access|auth|identity|id|refresh|session|login|api|admin|root|db|stored|bearer token|password|credential(s)
    - get|show|reveal|print|export|dump api|private|secret|access key(s), seed|recovery phrase
    - auth token(s), credential ... get|fill, connection string, env & decrypt
    - key(s)|wallet export, key(s) show|get --private, dumpprivkey|dumpwallet, api|access key(s)|token(s) create
    - --print-token|--show-token|--show-secrets|--show-password
    - list|get|describe|show|view|status|whoami --reveal|--show-secrets|--show-secret|--show-token|--show-password|--show-values|--with-decryption
  changes_machine:
    - service|daemon|autostart|startup|launchd|systemd|launchagent & install|uninstall|enable|disable|register|unregister
    - cron|crontab|cronjob & add|install|update|remove|set, schedule add|install, firewall & allow|enable|disable|open
    - completion(s) & install, trust & cert|certificate|ca, install|uninstall --system|--system-wide|--global
    - ensurepath, shell init|install|setup, update shell, add to path
    - --install-service|--install-daemon|--install-completion|--update-crontab|--write-crontab|--clear-crontab|--autostart|--at-login
