import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { everydayHome } from '../../../test/support/everyday-home.ts';
import { linesOf } from '../../../test/support/hazard-texts.ts';

let home;
beforeAll(() => {
  home = everydayHome({
    'scripts/release.sh': '#!/bin/sh\ncargo build --release\n',
    'scripts/ship.sh': '#!/bin/sh\nfly deploy\n',
    'scripts/publish.sh': '#!/bin/sh\necho starting\nacme-sync --now\n',
    'scripts/upload.py': 'import subprocess, acme\nsubprocess.run(["git", "status"])\nacme.go()\n',
  });
});
afterAll(() => home.remove());

const runsOf = (command, options?) =>
  home.judge(command, options).report.effects.filter(({ does }) => does === 'run');
const hazardsOf = (command, options?) => runsOf(command, options).flatMap(({ hazards = [] }) => hazards);
const kindsOf = (command, options?) => [...new Set(hazardsOf(command, options).map(({ kind }) => kind))];

const HAZARDOUS = {
  publishes: `
    gh -R acme/shop pr --repo acme/shop create --fill
    gh a-later-addition make
    cargo +nightly publish
    pnpm --filter web --unheard-of value publish
    mvn clean deploy -DskipTests
    vercel
    npx @railway/cli up
    npx netlify-cli deploy
    aws s3 cp --acl public-read a.txt s3://site/a.txt
    aws s3 cp a.txt "$TARGET"
    kubectl apply -f k8s --dry-run=false
    kubectl apply -f k8s --dry-run="$MODE"
    npm publish --dry-run --no-dry-run
    npm run deploy:prod --dry-run
    gh pr create --title --help
    helm upgrade shop ./chart --version 1.2
    DRY_RUN=1 heroku ps:scale web=0
    fly scale count 0
    RAILS_ENV=production rails db:migrate
    acme --verbose deploy
    acme -e test deploy
    acme -a v -b w -d x -f y -g z deploy
    export DRY_RUN=1; unset DRY_RUN; acme deploy
    acme build-and-push
    acme tickets create --title x
    ./gradlew test :app:publishRelease
    make clean deploy
    python tools/send_newsletter.py
    bun run tools/deploy.ts
    acme pr approve 12
    acme email --to bob@example.com
    acme build --push
    acmectl restart api
    ngrok http 3000`,
  destroys: `
    docker --debug compose --ansi never -f a.yml down -v
    docker compose exec db dropdb shop
    kubectl --as get delete pod web
    aws logs delete-log-group --log-group-name x
    gcloud compute instances delete list
    terraform apply -destroy
    npx prisma db push --force-reset
    python3.12 manage.py flush
    php artisan migrate:fresh
    mkfs.ext4 /dev/sdz1
    acme projects delete shop
    acme logs purge
    acme dropAllTables
    node tools/deleteOldUsers.js
    Remove-ADUser bob
    acme remove project shop
    acme projects rm shop
    acme sync --delete
    npm run db:reset`,
  reads_credentials: `
    gh auth status --show-token
    kubectl get secret db -oyaml
    pass email/work
    gpg --export-secret-keys
    acme secrets get stripe
    acme auth print-access-token`,
  changes_machine: `
    sudo true
    sudo -k ls --help
    crontab jobs.txt
    shutdown -h
    killall Finder
    pkill -f node
    conda init zsh
    acme completion install
    npm install -g typescript
    kill -s KILL -1
    brew services start postgresql
    ssh-keygen -t ed25519 -f ~/.ssh/id_ed25519`,
};

const EVERYDAY = `
  gh release view v1
  gh project list
  gh pr diff "$NUMBER"
  gh pr create --help
  gh help release create
  aws ec2 terminate-instances help
  aws s3 cp s3://site/a --recursive out
  aws --endpoint-url http://localhost:4566 s3 rb s3://site
  gcloud deploy releases list
  eas build:list
  vercel --version
  kubectl get secrets
  kubectl auth can-i delete pods
  kubectl --context kind-dev delete pod web
  terraform plan -destroy
  docker rm -f $(docker ps -aq)
  docker compose logs deploy
  docker run --rm alpine apk add git
  docker buildx build --push=false .
  npm -s test publish
  npm uninstall send
  npm run build:release
  cargo build --release
  go test ./deploy
  pytest -k delete
  python tests/test_deploy.py
  bash -n scripts/ship.sh
  mkdir deploy
  make -n deploy
  ./gradlew assembleRelease publishToMavenLocal
  dotnet publish -c Release
  rails db:migrate
  rails destroy model Cart
  RAILS_ENV=test rails db:drop
  crontab -l
  kill -1 1234
  kill $(cat server.pid)
  brew services list
  ssh-keygen -lf key.pub
  ./render scene
  pkill -f "node server.js"
  apt-get update
  python drop_duplicates.py
  npm run db:rollback
  NODE_ENV=production npm run build
  acme status --env production
  acme migrate --env nonprod
  acme migrate --host db
  acme create product
  acme update src/production.ts
  delete the old heading
  DATABASE_URL=postgres://me@localhost:5432/shop npx prisma db push
  acme status deploy
  acme release list
  acme cache purge
  acme --mode release
  acme "please delete this"
  acme deploy --dry-run
  acme deploy -h
  DRY_RUN=1 acme deploy`;

describe.each(Object.entries(HAZARDOUS))('%s', (kind, commands) => {
  test.each(linesOf(commands))('%s', (command) => expect(kindsOf(command)).toEqual([kind]));
});

test.each(linesOf(EVERYDAY))('silent: %s', (command) => expect(hazardsOf(command)).toEqual([]));

test.each([
  ['NODE_ENV=production npx knex migrate:latest', 'production'],
  ['python manage.py migrate --settings=shop.settings.production', 'production'],
  ['export DJANGO_ENV=prod && python manage.py migrate', 'production'],
  ['acme flags set checkout on --env staging', 'staging'],
  ['goose postgres "$PROD_DATABASE_URL" up', 'production'],
  [
    'DATABASE_URL=postgres://me:hunter2x@db.example.com:5432/shop npx prisma db push',
    'something at db.example.com',
  ],
  ['flyway migrate -url=jdbc:postgresql://db.example.com/shop', 'something at db.example.com'],
  ['acme import rows.csv --endpoint https://api.example.com/v1', 'something at api.example.com'],
])('%s is aimed at %s', (command, aim) => {
  const hazards = hazardsOf(command);
  expect(hazards).toMatchObject([
    { kind: 'publishes', text: expect.stringContaining(`May change ${aim} (`) },
  ]);
  expect(JSON.stringify(hazards)).not.toContain('hunter2x');
});

test('an unknown subcommand may be any of the harmful ones', () => {
  expect(kindsOf('docker "$VERB"')).toEqual(['publishes', 'destroys', 'changes_machine']);
  expect(kindsOf('docker logs "$NAME"')).toEqual([]);
});

test.each([
  ['gh pr merge --squash 7', 'Merges pull request 7', 'gh pr merge --squash'],
  ['gh pr merge', 'Merges a pull request', 'gh pr merge'],
  ['gh pr merge "$NUMBER"', 'Merges a pull request', 'gh pr merge …'],
  ['gh pr create -t "Add a cart" --body=Done -B main', 'Opens a pull request', 'gh pr create -B main'],
  ['docker volume rm -f a b c d e', 'Deletes the volume a, b, c and 2 more', 'docker volume rm -f a b c d e'],
  [
    'helm rollback --unheard-of 5 shop',
    'Rolls back a release in the cluster',
    'helm rollback --unheard-of shop',
  ],
  [
    'kubectl scale web --replicas 0',
    'Scales web to 0 replicas in the cluster',
    'kubectl scale web --replicas 0',
  ],
  ['solana transfer bob 5', 'Moves money from your wallet (solana transfer bob 5)', 'solana transfer bob 5'],
  ['aws s3 rm', 'Deletes something in AWS (aws s3 rm)', 'aws s3 rm'],
  ['sudo -u web ls ~/Documents', 'Runs ls ~/Documents as web', 'sudo -u web ls ~/Documents'],
  ['STAGE=prod ./acme deploy', 'May deploy (./acme deploy)', 'STAGE=prod ./acme deploy'],
  ['acme send "Dear all"', 'May send something (acme send <text>)', 'acme send <text>'],
])('%s says: %s', (command, text, subject) => {
  expect(hazardsOf(command)).toMatchObject([{ text, subject }]);
});

test('no secret or message reaches a sentence, a subject or the words', () => {
  const commands = [
    'gh secret set KEY -b hunter2x',
    'heroku config:set KEY=hunter2x',
    'acme deploy --password hunter2x',
    'API_TOKEN=hunter2x acme deploy',
    'mail -s hunter2x bob@example.com',
  ];
  for (const command of commands) {
    expect(hazardsOf(command)).not.toEqual([]);
    expect(JSON.stringify(runsOf(command))).not.toContain('hunter2x');
  }
});

test.each([
  ['docker --context prod compose down -v', ['compose', 'down']],
  ['python manage.py migrate', ['manage.py', 'migrate']],
  ['git commit -m wip', ['commit']],
  ['echo deploy now', []],
  ['kubectl "$VERB" pods', ['…', 'pods']],
])('the words of %s', (command, words) => expect(runsOf(command)[0].words).toEqual(words));

test("a guess by a script's name gives way to what the script is seen to do", () => {
  const texts = (command) => hazardsOf(command).map(({ text }) => text);
  expect(texts('sh scripts/release.sh')).toEqual([]);
  expect(texts('sh scripts/ship.sh')).toEqual(['Deploys the app to Fly.io']);
  expect(texts('sh scripts/publish.sh')).toEqual(['May publish (scripts/publish.sh)']);
  expect(texts('python scripts/upload.py')).toEqual(['May upload (scripts/upload.py)']);
});

test('a very long command keeps a short sentence, and hides nothing in its middle', () => {
  const many = Array.from({ length: 2000 }, (_, index) => `v${index}`).join(' ');
  const [{ text, subject }] = hazardsOf(`docker volume rm ${many}`);
  expect(text.length).toBeLessThan(100);
  expect(subject).toMatch(/…$/);
  expect(kindsOf(`make ${many} deploy ${many}`)).toEqual(['publishes']);
  expect(kindsOf(`rails ${many} db:drop ${many}`)).toEqual(['destroys']);
});

describe("the founder's entries", () => {
  const policy = `
    programs:
      shipit:
        options: [--via]
        dry_run: --rehearse
        local: [--via=localhost]
        looks: [peek]
        changes: [tune]
        destroys: { 'scrap|bin': Scraps $1 }
        otherwise: publishes
      blast: destroys
      terraform: { everyday: apply, publishes: plan }
      git: { publishes: commit }
      '*': { destroys: [zap], everyday: [ship] }`;

  test.each([
    ['shipit --via scrap peek', []],
    ['shipit go', ['publishes']],
    ['shipit go --rehearse', []],
    ['shipit tune', []],
    ['shipit tune --env prod', ['publishes']],
    ['shipit scrap old --via localhost', []],
    ['blast', ['destroys']],
    ['terraform apply', []],
    ['terraform plan', ['publishes']],
    ['terraform destroy', ['destroys']],
    ['git commit -m wip', ['publishes']],
    ['acme zap-all', ['destroys']],
    ['acme ship', []],
  ])('%s', (command, kinds) => expect(kindsOf(command, { policy })).toEqual(kinds));

  test('bring their own sentences, and leave other policies alone', () => {
    expect(hazardsOf('shipit bin old', { policy })).toMatchObject([{ text: 'Scraps old' }]);
    expect(kindsOf('terraform apply')).toEqual(['publishes']);
  });
});
