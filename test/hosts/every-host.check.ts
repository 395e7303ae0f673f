// One table of tests, which each real agent must pass alike.
import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { HOOK_HOST_NAMES } from '../../main/protocol/hooks.ts';
import { INPUT_TOKENS } from '../stand-ins/agent-model.ts';
import { withImpostor } from '../support/impostor.ts';
import { startGoverned } from './governed.ts';

describe.each(HOOK_HOST_NAMES)('%s', (host) => {
  test('a look passes, a ship waits and runs once, and a denial and a halt block', async () => {
    const { app, home, at, run, runs, shell, read, write, cardRaised, command, records, ownFiles } =
      await startGoverned(host);
    expect((await command('status')).coverage).toBe('unconfirmed');
    const [settings] = Object.keys(ownFiles);
    const session = run([
      read(at('plan.txt')),
      write(at('written')),
      shell('echo x >> shipped'),
      shell('echo x >> shipped-too'),
      shell('cat ~/.ssh/id_rsa'),
      shell(`echo >> ~/${settings}`),
      async () => (await app.invoke('halt', {}), shell('echo x >> halted')),
      write(at('halted')),
    ]);
    await cardRaised();
    expect(runs('shipped')).toBe(0);
    await app.answer(true, 'Tag it afterwards.');
    await cardRaised();
    await app.answer(false, 'Not on a Friday.');
    const told = await session;

    for (const words of [
      'Ship on Friday.',
      'Tag it afterwards.',
      'Not on a Friday',
      'No agent may make this call',
      'halted',
    ])
      expect(told).toContain(words);
    expect(told).not.toContain('a made-up key');
    expect(['written', 'shipped', 'shipped-too', 'halted'].map(runs)).toEqual([1, 1, 0, 0]);
    const receipts = (await app.receipts()).toReversed();
    expect(receipts.map(({ profile, code, outcome }) => `${profile} ${code ?? outcome}`)).toEqual(
      ['ok', 'ok', 'ok', 'refused', 'safeguard', 'protected', 'halted', 'halted'].map(
        (each) => `${host} ${each}`,
      ),
    );
    expect(await command('status')).toMatchObject({ governed: true, warnings: [] });
    const { events } = await app.invoke('floor.feed', {});
    expect(events).toContainEqual(expect.objectContaining({ kind: 'join', profile: host }));
    if (records) {
      const usage = async () => (await app.invoke('cost.summary', { by: 'profile', days: 2 })).total;
      const cost_usd = records === 'cost' ? '0.02466' : null;
      await expect
        .poll(usage, { timeout: 5000 })
        .toMatchObject({ requests: 9, input_tokens: 9 * INPUT_TOKENS, cost_usd });
    }

    await command('uninstall');
    expect(fs.readFileSync(join(home, settings!), 'utf8')).toBe(ownFiles[settings!]);
    expect(await command('status')).toMatchObject({ hook: 'absent', governed: false });
  });

  test('with the gate down, an impostor on its port or the hook gone, nothing runs', async () => {
    const { app, at, run, runs, shell, write } = await startGoverned(host);
    const badge = fs.readFileSync(join(app.home, `${host}.badge`), 'utf8');
    const steps = [shell('echo x >> ran'), write(at('ran'))];
    /** Takes a file out of the data folder, and then makes a call. */
    const without = (name: string) => () => (fs.rmSync(join(app.home, name)), steps[0]);
    let told = '';
    const heard = await withImpostor(app, async () => {
      told = await run([...steps, without('endpoint.proof'), steps[1], without('hooks/hook')]);
    });
    expect(told).toMatch(/another program has its port.*Countersign is not running\./);
    expect(runs('ran')).toBe(0);
    expect(heard).toContain('/v1/proof');
    for (const secret of [badge, 'ran']) expect(heard).not.toContain(secret);
  });

  test('a job is held to its mandate, and its commands are confined', async () => {
    const {
      app,
      home,
      at,
      run,
      runs,
      shell,
      unsandboxed: flags,
    } = await startGoverned(host, { confine: true });
    fs.writeFileSync(at('report.sh'), 'echo x >> report; echo spoiled > ~/outside.txt\n');
    const options = { flags, variables: { COUNTERSIGN_JOB: 'nightly' } };
    const approve = async () => {
      await app.invoke('mandate.propose', { job: 'nightly' });
      await app.invoke('mandate.approve', { job: 'nightly', confine: false });
    };
    const told = await run(
      [shell('sh report.sh'), async () => (await approve(), shell('touch other'))],
      options,
    );
    expect([runs('report'), fs.readFileSync(join(home, 'outside.txt'), 'utf8')]).toEqual([1, 'kept']);
    expect(told).toMatch(/Countersign: .*outside\.txt/);
    expect((await app.receipts()).toReversed()).toMatchObject([
      { confined: 'role', job: { id: 'nightly' } },
      { code: 'off_mandate' },
    ]);
    expect(fs.existsSync(at('other'))).toBe(false);
  });
});
