# The general rules, for a program or a subcommand that no table lists.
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
    - deploy|deploys|release|releases|publish|push|upload|send|rollback|ship|purge|delete|build|test|package|update|hook|hooks
      list|ls|get|describe|show|view|status|info|inspect|log|logs|history|diff|help|plan|check|validate|verify|lint|dry|watch
  everyday:
    - build|compile|assemble|bundle|package|pack|test|tests|spec|e2e|bench|benchmark|coverage|typecheck|format|fmt
    - generate|gen|codegen|init|new|scaffold|make|install|uninstall|add|download|fetch|pull|clone|open|edit|prepare|render
    - create|update|set|put|scale|enable|disable|stop|restart|rename|move
    - release build|notes|note|changelog|mode|debug|test|tests|bundle|package|prepare|prep|dir|local|lock
    - deploy|publish|push|upload local|locally|localhost|docs-check|config|tests|spec
    - publish to maven local
    - cache|caches|tmp|temp delete|purge|wipe|drop|flush|clear|clean|prune|rm|remove|reset
    - delete|purge|wipe|drop|flush|nuke cache|caches|tmp|temp|build|dist|css|node|deps|artifacts|coverage|pyc|unused
    - drop down|shadow|zone|in
    - db|schema|prisma|drizzle push !--force-reset|--accept-data-loss|--prod|--production|--remote
    - post install|build|process|css|commit|merge|checkout|test|create|start
    - pre push|release|publish|deploy, hook|hooks
  publishes:
    deploy|redeploy|undeploy|rollout|promote|provision, build deploy, build|test and deploy: May deploy
    publish|republish|unpublish|release|ship|yank, build publish, build|test and publish|release: May publish
    push|upload, build push|upload, build|test and push|upload: May upload
    send|sendmail|reply|tweet|toot|broadcast|announce|invite|post|submit: May send something
    pay|payout|refund|transfer|withdraw|purchase|buy|sell, charge $, charge card|cards|customer|customers, order|orders create|place|cancel: May move money
    issue|issues|ticket|tickets|pr|mr|incident|incidents create|new|add|update|edit|close|merge|comment|assign: May write to a tracker
    comment|comments|message|messages|email|emails|sms create|new|add|post|write: May send a message
    invoice|invoices|payment|payments|refunds|charges|payouts|transfers create|update|cancel|capture: May move money
    subscription|subscriptions|customer|customers|webhook|webhooks create|add|update|cancel: May change an account
    dns|domain|domains|secret|secrets create|add|update|set|put|rotate: May change a service's settings
    deployment|deployments|server|servers|instance|instances|cluster|clusters|bucket|buckets create|update|scale: May change a server
    create|update|close|merge issue|ticket|pr|mr|comment|incident|release: May write to a tracker
    create|update|put|rotate invoice|payment|subscription|customer|webhook|dns|domain|secret|secrets: May change an account
    create|update|scale deployment|instance|cluster|bucket: May change a server
    apply|sync|migrate|rollback|up|restart|seed prod|production|live, prod|production apply|sync|migrate|rollback|up|restart|seed: May change production
    apply|sync|migrate|rollback|seed|up --prod|--production|--env=prod*|--environment=prod*|--stage=prod*: May change production
    revoke, grant access|role|admin: May change who has access
    --deploy|--publish|--push|--upload|--send|--broadcast: May publish
  destroys:
    - delete|del|destroy|drop|dropdb|purge|terminate|wipe|erase|nuke|truncate|teardown|obliterate|expunge|deprovision|decommission|flushall|flushdb
    - tear down
    - log|logs|history|package|bundle|build|test|version|preview|hook|hooks delete|destroy|purge|wipe
    - db|database|databases|data|schema|table|tables|volume|volumes|bucket|buckets|cluster|clusters|queue|queues|topic|topics|index|snapshot|snapshots|backup|backups|instance|instances|server|servers|vm|user|users|account|stack|migrate|migration|migrations|prod|production
      reset|rm|remove|flush|clear|prune|fresh|empty|recreate|restore
    - reset|rm|remove|flush|clear|prune|empty|recreate
      db|database|databases|data|schema|table|tables|volume|volumes|bucket|buckets|cluster|queue|queues|snapshots|backups|instance|user|users|account|prod|production
    - factory reset, resetdb, reset --force|--hard|--all|--yes, rm|remove|flush|clear --all|--recursive
    - --delete|--destroy|--purge|--wipe|--drop|--delete-all|--reset-db|--drop-db|--drop-tables|--truncate
  reads_credentials:
    - secret|secrets|password|passwords|credential|credentials|creds|token|apikey|keychain|vault|mnemonic get|show|read|reveal|view|print|export|access|decrypt|dump|download|pull|cat|fetch
    - get|show|read|reveal|view|print|export|decrypt|dump|fetch secret|secrets|password|passwords|credential|credentials|creds|token|apikey|mnemonic
    - get|show|reveal|print|export|dump access|auth|identity|id|refresh|session|login|api|admin|authorization|bearer token|password
    - get|show|reveal|print|export|dump api|private|secret|access key|keys
    - auth token, auth tokens, key|keys|wallet export, dumpprivkey|dumpwallet, api|access key|keys|token|tokens create
    - --print-token|--show-token|--show-secrets|--show-password
    - list|get|describe|show|view|status --reveal|--show-secrets|--show-secret|--show-token|--show-password|--with-decryption
  changes_machine:
    - service|daemon|autostart|startup install|uninstall|enable|disable|register
    - install|uninstall|enable|register service|daemon|autostart|startup
