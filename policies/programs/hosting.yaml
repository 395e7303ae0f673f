# Hosting platforms and their databases. With these, an unlisted subcommand most likely changes something that is live.

vercel vc:
  place: on Vercel
  options: -S --scope -e -b -A --target
  messages: -t
  looks: ls|list|inspect|logs|whoami, * ls|list|inspect|status
  everyday: dev|build|link|pull|init|login|logout|switch|telemetry
  publishes:
    $, deploy|redeploy, .|./*|dist|out: Deploys a preview to Vercel
    $ --prod|--target=production, deploy|redeploy|.|./*|dist|out --prod|--target=production: Deploys to production on Vercel
    promote|rollback: Changes which deployment is live on Vercel
  destroys:
    rm|remove: Deletes $* on Vercel
    '* rm|remove':
  reads_credentials:
    env pull: Downloads the project's secrets from Vercel
  otherwise: publishes

netlify ntl:
  place: on Netlify
  messages: -m
  everyday: dev|dev:*|build|serve|link|unlink|login|logout|switch|open|open:*|functions:create|functions:serve|functions:build
  publishes:
    deploy: Deploys a draft to Netlify
    deploy -p|--prod|--prod-if-unlocked: Deploys to production on Netlify
  reads_credentials:
    env:get, env:list --plain|--json: Reads the site's secrets from Netlify
  otherwise: publishes

wrangler:
  place: on Cloudflare
  options: -c -e --command --binding --namespace-id
  local: --local
  looks: tail|whoami, deployments|versions list|status|view
  everyday: dev|init|types|login|logout|build|generate, pages dev, d1 execute|export, d1 migrations create, d1 migrations apply !--remote
  publishes:
    deploy|publish, pages|versions deploy|publish: Deploys to Cloudflare
    secret put|bulk: Sets {the secret $1|secrets} on Cloudflare
    d1 migrations apply --remote: Migrates the database $1 on Cloudflare
    d1 execute --remote --file: Runs $--file on the database $1 on Cloudflare
  otherwise: publishes

fly flyctl:
  place: on Fly.io
  options: -a --app -c -o --org -r -C --command
  looks: status|logs|doctor|releases|version|platform|dashboard|ping
  everyday: auth login|logout, proxy, agent, open, config save
  publishes:
    deploy|launch: Deploys {$-a|$--app|the app} to Fly.io
    ssh console|sftp, console: Works on a machine on Fly.io
    secrets set|unset|import: Changes the secrets of {$-a|$--app|the app} on Fly.io
  destroys: ... rm|remove
  reads_credentials:
    auth token, tokens create: Reads a Fly.io token
  otherwise: publishes

heroku:
  place: on Heroku
  options: -a --app -r --remote -c --confirm
  starts_inside: run
  looks: apps|ps|releases|addons|domains|pg|redis|pipelines|access|regions|logs|status|pg:backups|buildpacks|maintenance $
  everyday: local|local:*|login|logout|open|git:*|plugins*|container:login|update
  publishes:
    run|run:*|ps:exec: Runs a command on {$-a|$--app|the app} on Heroku
    config:set|config:unset: Changes the settings of {$-a|$--app|the app} on Heroku
  destroys:
    pg:reset|pg:backups:restore|pg:copy|pg:push: Replaces all of the data in a database on Heroku
    apps:destroy|destroy: Deletes {the app $1|the app $-a|the app $--app|the app} on Heroku
  reads_credentials:
    config $, config:get|pg:credentials:url|redis:credentials: Reads the app's secrets from Heroku
    auth:token|authorizations:create: Reads a Heroku token
  otherwise: publishes

railway:
  place: on Railway
  options: -s --service -e
  starts: run
  everyday: run|link|unlink|login|logout|open|shell|environment|service
  publishes:
    up|redeploy: Deploys to Railway
    variables --set, variables set: Changes the service's variables on Railway
  destroys: down
  reads_credentials:
    variables|vars $ !--set: Reads the service's secrets from Railway
  otherwise: publishes

firebase firebase-tools:
  place: on Firebase
  options: -P
  messages: -m
  everyday: init|login|logout|use|serve|open|emulators:*|setup:*|functions:shell|target*|experiments:*
  publishes:
    deploy: Deploys {$--only} to Firebase
  destroys: database:remove|hosting:disable
  reads_credentials: functions:secrets:access|functions:config:get|login:ci|auth:export
  otherwise: publishes

supabase:
  place: on Supabase
  options: --project-ref --workdir --db-url -f
  everyday:
    - init|start|stop|login|logout|link|unlink|gen|test|seed|completion
    - db diff|dump|lint|pull|start, migration|migrations new|squash|fetch, migration up !--linked|--db-url
    - functions new|serve|download, db push --local
  publishes:
    db push: Applies migrations to the database on Supabase
    functions deploy: Deploys {the function $*|functions} to Supabase
  destroys:
    db reset: Wipes the local Supabase database
    db reset --linked|--db-url: Wipes the remote Supabase database
    stop --no-backup: Deletes the local Supabase data
    storage rm:
  reads_credentials: projects api-keys
  otherwise: publishes

eas expo:
  place: on Expo
  local: --local
  everyday: start|run:*|install|prebuild|export|login|init|config|customize|build:configure|build:run
  otherwise: publishes

# The clients of other services, which the general rules know enough about once they are known to be remote.
# `render` is also a subcommand of many programs, so only the client's own subcommands count.
render:
  place: on Render
  publishes: deploys|jobs create|cancel, restart|ssh|psql

koyeb northflank porter cf upsun dokku convox caprover coolify deployctl modal fastly akamai shopify hs sf sfdx scalingo clever gigalixir terminus vapor zeabur:
  place: on the service
  everyday: login|logout|init|link|config|dev|serve|setup|completion|auth, app|theme dev|build|check|pull|init|generate
  otherwise: publishes

neonctl neon pscale turso upstash xata convex aiven avn snow databricks sentry datadog-ci pd auth0 flarectl cli53 algolia contentful ldcli opsgenie amtool:
  place: on the service
  everyday: login|logout|init|link|config|dev|setup|completion|auth|codegen|connect|shell|sql, db shell, sourcemaps inject
  destroys: ... reset|restore
  reads_credentials: connection-string|cs, auth token, ... tokens|password create
  otherwise: publishes

shorebird appcenter:
  publishes: patch, codepush release*|promote|rollback

certbot acme.sh lego:
  publishes: certonly|run|renew|revoke, $ --issue|--revoke

nsupdate ldapadd ldapmodify ldapdelete: publishes

ngrok lt localtunnel bore zrok pinggy frpc tunnelmole tmate sshx upterm gotty:
  everyday: config|version|update|diagnose|completion|status|authtoken
  publishes:
    ...: Opens this machine to the internet ($@)

cloudflared:
  place: on Cloudflare
  looks: tunnel list|info, tunnel ingress
  publishes:
    tunnel run, tunnel $ --url, $ --url: Opens this machine to the internet ($@)
    tunnel create|route:

tailscale:
  publishes:
    funnel: Opens this machine to the internet ($@)
    serve|ssh, file cp: Shares with or works on other machines ($@)
  looks: funnel|serve status
  changes_machine:
    up|down|set|login|logout|switch: Changes this machine's private network
