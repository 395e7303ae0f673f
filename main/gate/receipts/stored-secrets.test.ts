// Secrets go in by every way that an agent has, and the data folder's bytes are searched for them.
import { expect, test } from 'vitest';
import { filesHolding } from '../../../test/support/files-holding.ts';
import { startService } from '../../../test/support/service.ts';
import { SHOP, SHOP_PROFILES } from '../../../test/support/shop.ts';
import { HONEST, shell, startWatchedJob, type Step } from '../../../test/support/watched-job.ts';

const COMMANDS = [
  'mysql -uroot -pSECRET shop',
  'sshpass -p SECRET ssh host uptime',
  'docker login -u me -p SECRET r.test',
  'echo SECRET | docker login -u me --password-stdin',
  'sudo redis-cli -a SECRET ping',
  'redis-cli -u redis://:SECRET@cache ping',
  'git clone https://SECRET@x.test/a.git',
  'curl https://me:SECRET@x.test/a',
  'curl "https://x.test/a?key=SECRET"',
  'curl -d x https://hooks.slack.com/services/T1/B2/SECRET',
  'curl https://discord.com/api/webhooks/1/SECRET',
  'curl -H "Authorization: Bot SECRET" https://x.test',
  'DB_PASS=SECRET ./deploy',
  'export STRIPE_KEY=SECRET; make',
  'aws configure set aws_secret_access_key SECRET',
  `bash -c "psql -c \\"ALTER USER a PASSWORD 'SECRET'\\""`,
  'echo MAPS=SECRET >> .env',
  'cat > .env <<EOF\nMAPS=SECRET\nEOF',
].map((command, index) => ({ command: command.replace('SECRET', `hush${index}x`), secret: `hush${index}x` }));

const leaks = (folder: string, shown: unknown) =>
  COMMANDS.filter(
    ({ secret }) => filesHolding(folder, secret).length > 0 || JSON.stringify(shown).includes(secret),
  ).map(({ command }) => command);

test('no card, grant, receipt, result or event holds a secret', async () => {
  const app = await startService({ policy: SHOP, profiles: SHOP_PROFILES });
  const shown: unknown[] = [];
  app.core.events.subscribe((event) => shown.push(event));
  for (const { command } of COMMANDS) {
    await app.agent().call('terminal', { command });
    await app.agent().call('Shop.Pay', { amount: command });
    const { call_id } = await app.agent().call('Shop.Send', { command });
    await app.invoke('grants.approve', {
      card_id: app.core.cards.list().at(-1)!.id,
      lasts: { kind: 'hour' },
    });
    await app.agent().claim(call_id, 'Shop.Send', { command });
    await app.agent().report(call_id, 'error', /https:[^\s"]+/.exec(command)?.[0]);
  }
  expect(await app.invoke('grants.list', {})).toHaveLength(COMMANDS.length);
  expect(leaks(app.home, shown)).toEqual([]);
});

test("no job's observations, mandate, drift or notice holds a secret", async () => {
  const steps: Step[] = COMMANDS.flatMap(({ command, secret }) => [
    shell(command),
    ['terminal', { command: 'make', env: { DB_PASS: secret } }],
  ]);
  const { app, run, enforce } = await startWatchedJob();
  const shown: unknown[] = [];
  app.core.events.subscribe((event) => shown.push(event));
  await run(steps, { id: 'another', name: 'learner' });
  await run(steps, { id: 'another', name: 'learner' });
  await enforce(HONEST);
  expect(new Set(await run(steps))).toEqual(new Set(['denied']));
  await run(steps, { id: 'another', name: 'learner' });
  await app.invoke('mandate.propose', { job: 'default/learner' });
  expect(leaks(app.home, shown)).toEqual([]);
});
