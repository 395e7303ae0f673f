# Package managers, registries and task runners. Installing a project's dependencies, building and testing are everyday.

npm pnpm yarn bun cnpm:
  options: --prefix -w --workspace -C -F --registry --tag --access --loglevel --userconfig --cache --otp
  messages: -m
  # After the name of a script, npm keeps --dry-run to itself, and runs the script.
  dry_run: publish|unpublish|install|i|pack --dry-run, npm publish --dry-run
  local: publish|unpublish --registry=http://localhost:*|--registry=http://127.0.0.1:*
  looks: ls|list|ll|la|view|v|info|show|outdated|why|explain|search|whoami|ping|root|bin|prefix|doctor|fund|query|licenses
  everyday:
    - install|i|ci|add|uninstall|remove|rm|un|update|up|upgrade|dedupe|prune|rebuild|link|unlink|init|create|pack
    - test|t|audit|version|cache|store|config|pkg|set|get|exec|x|dlx|patch|import|pm|build|logout
    - workspace * add|remove
  publishes:
    publish, npm publish, workspaces foreach ... publish: Publishes the package {to $--registry|to the npm registry}
    deprecate|undeprecate: Changes the deprecation notice of $1 on the npm registry
    dist-tag|dist-tags|owner|tag add|rm|remove|set, access set|grant|revoke|public|restricted: Changes a package on the npm registry ($@)
    team|org create|add|set|rm|destroy, token create|revoke, profile set|enable-2fa|disable-2fa: Changes an npm account ($@)
  destroys:
    unpublish: Removes {$1|the package} from the npm registry
  reads_credentials:
    config get *_auth*|*_password*|*authtoken*, get *_auth*: Reads your npm token
    token create: Obtains a new npm token
  changes_machine:
    install|i|add -g|--global|--location=global, global add: Installs {$*|the package} for the whole machine
    uninstall|remove|rm|un -g|--global|--location=global, global remove: Removes {$*|the package} from the whole machine

lerna changeset changesets rush nx turbo:
  options: --scope --since -p --projects --exclude
  messages: -m
  looks: status, list|ls|changed|diff|graph|show
  everyday: add|init|bootstrap|clean|reset|prune|daemon|generate|g, release plan|changelog|version
  tasks: run, run-many, affected
  publishes:
    publish, release: Publishes the packages

lerna:
  publishes:
    version !--no-push|--no-git-tag-version: Tags new versions and pushes them

semantic-release release-it np bumpp goreleaser jreleaser cargo-release release-plz:
  dry_run: --dry-run|--snapshot|--preview|--no-publish|--noop|--print
  everyday: check|build|init|healthcheck|changelog|schema|update|config
  publishes:
    ...: Makes and publishes a release

bun:
  script: run *.ts|*.js|*.mjs, *.ts|*.js|*.mjs

deno:
  options: -c --import-map
  script: run, *.ts|*.js
  everyday: test|bench|check|lint|fmt|doc|cache|compile|add|remove|install|uninstall|info|eval|clean
  publishes:
    publish: Publishes the package to JSR

pip pipx pipenv conda mamba micromamba pixi pyenv nvm fnm asdf rbenv rustup volta sdk corepack:
  looks: list|ls|show|freeze|check|info|search|current|which
  everyday: install|uninstall|remove|sync|lock|create|update|upgrade|cache|clean|config|env|use|activate|download|self|run
  changes_machine:
    install|uninstall --break-system-packages: Changes the Python packages that this machine's system uses
    self uninstall:

conda mamba:
  changes_machine:
    init: Changes your shell's start-up files

pnpm uv:
  changes_machine:
    setup $, tool|python update-shell: Changes your shell's start-up files

nix guix:
  changes_machine: profile install|add|remove|upgrade, install|remove|upgrade, system reconfigure

pip poetry composer bundle:
  reads_credentials:
    config ... *password*|*token*|*oauth*|*http-basic* $: Reads a credential for a package registry

uv poetry hatch flit pdm rye maturin twine:
  options: --python -p --with --index --repository -r --repository-url -C
  everyday: add|remove|sync|lock|install|update|pip|venv|python|tool|cache|env|build|init|check|version|self|config
  publishes:
    publish|upload: Publishes the package {to $--repository|to $-r|to $--index|to a Python package index}
  reads_credentials:
    auth token: Reads your token for a package index

setup.py:
  publishes:
    ... upload|register: Publishes the package to PyPI
  otherwise: everyday

cargo cross:
  options: -p --package -Z --manifest-path --target --features -F --bin --registry -C --version --vers
  looks: tree|metadata|search|info, owner -l|--list
  everyday: build|b|check|c|test|t|nextest|bench|clippy|fmt|doc|clean|add|remove|rm|update|install|uninstall|run|r|release
  publishes:
    publish, release -x|--execute, workspaces|ws publish: Publishes the crate {$-p|$--package} {to $--registry|to crates.io}
    yank: Withdraws a version of {$1|the crate} from the registry
    owner -a|--add|-r|--remove: Changes who owns the crate

go:
  options: -C -tags -ldflags -run -o
  script: run
  otherwise: everyday

gem bundle:
  options: -v -k --key
  everyday: install|uninstall|add|remove|update|build|clean|cleanup|config|lock|exec
  publishes:
    push: Publishes {$1|the gem} to RubyGems
    yank: Withdraws {$1|a gem} from RubyGems
    owner -a|--add|-r|--remove: Changes who owns {$1|a gem}

composer:
  everyday: install|update|require|remove|dump-autoload|clear-cache|config|create-project

dotnet nuget:
  options: -c -r -f -o -s --source
  messages: -k
  everyday: build|test|run|publish|pack|restore|clean|add|remove|new|tool|format|watch|sln, ef migrations
  changes: ef database update
  publishes:
    nuget push, push: Publishes {$1|the package} to a NuGet feed
  destroys:
    nuget delete, delete: Removes {$1|a package} from a NuGet feed
    ef database drop, ef database update 0: Drops the project's database
  changes_machine:
    dev-certs https -t|--trust: Changes which certificates this machine trusts
  reads_credentials:
    user-secrets list: Reads the project's secrets

dart flutter pub swift pod cabal stack opam luarocks conan vcpkg cpanm nimble:
  everyday: build|test|run|get|add|remove|install|uninstall|update|upgrade|clean|create|analyze|format|package|cache
  publishes:
    publish|upload, pub|package-registry publish, trunk|repo push: Publishes the package

mix rebar3 gleam:
  local: MIX_ENV=test
  everyday: release, compile|test|format|clean|deps.*|phx.*|assets.*
  changes: ecto.migrate|ecto.rollback|ecto.create|ecto.setup
  publishes:
    hex.publish|hex.retire|publish, hex publish: Publishes the package to Hex
  destroys:
    ... ecto.drop|ecto.reset, ecto.rollback --all: Drops the project's database

vsce ovsx web-ext jsr clawhub snapcraft anaconda butler steamcmd transporter:
  publishes:
    publish|upload|push|release|sign|unpublish: Publishes to a store or registry

dput dupload:
  publishes:
    ...: Uploads a package to an archive

huggingface hf kaggle wandb ollama cog:
  everyday: download|pull|run|serve|rm|cp|create|cache|delete-cache|scan-cache|offline|build|predict
  publishes:
    upload|upload-large-folder|push|sync, repo|datasets create, datasets version: Uploads a model or data {to $1}

mvn mvnw mvnd:
  options: -f -pl -P -s -T -D --projects
  dry_run: -DdryRun|-DdryRun=true
  publishes:
    ... deploy|deploy:*|site-deploy|site:deploy|*:deploy: Publishes the build to a Maven repository
    ... release:prepare|release:perform|nexus-staging:release: Makes and publishes a release
    ... jib:build|docker:push: Pushes an image to its registry
  destroys:
    ... flyway:clean|liquibase:dropall: Drops everything in the project's database
  otherwise: everyday

gradle gradlew:
  options: -p -x --exclude-task --tests --task -b -I
  dry_run: -m|--dry-run
  tasks: ...
  publishes:
    ... jib|*:jib: Pushes an image to its registry
  destroys:
    ... flywayclean|*:flywayclean: Drops everything in the project's database

make gmake:
  options: -C -f -I -o -W --makefile
  dry_run: -n|--dry-run|--just-print|--recon|-q|--question
  tasks: ...

task mage ant sbt lein grunt gulp invoke inv doit tox nox poe earthly:
  options: -f -t -d -c --taskfile
  dry_run: --dry|--dry-run|--summary|--list|-l
  everyday: publishlocal|publishm2
  tasks: ...

just:
  options: -f --justfile -d --working-directory
  dry_run: -n|--dry-run|-s|--show|-l|--list|--summary

bazel bazelisk buck2:
  publishes:
    run *push*|*deploy*|*publish*|*.apply: May publish or deploy ($0 $1)
  otherwise: everyday

fastlane:
  publishes:
    ... deliver|pilot|supply|beta|testflight|appstore|upload_to_*: May upload the app to a store

xcrun:
  everyday: simctl
  publishes:
    altool --upload-app|--upload-package, notarytool submit: Uploads the app to Apple

electron-builder:
  publishes:
    --publish=always|--publish=ontag*|-p=always: Publishes the release
  otherwise: everyday

mkdocs docusaurus hugo jekyll mike quarto:
  publishes:
    gh-deploy|deploy|publish: Publishes the site
  otherwise: everyday

gh-pages surge:
  publishes:
    ...: Publishes {$1|the site}
