import { describe, expect, it } from 'vitest';
import { confinedHost } from '../../../test/support/confined.ts';
import { NO_SAFEGUARDS } from '../../../test/support/shell-job.ts';

const MANDATE = 'tools: [terminal]\ncommands: ["$ sh job.sh"]\npaths:\n  read: ["**"]\n';

type Host = Awaited<ReturnType<typeof confinedHost>>;

/** As a host does that sends a command's error lines. */
async function runAndReport({ app, ask, start }: Host, command: string, more: string[] = []) {
  const { call_id: id, run_input: input } = await ask(command);
  const ran = await start(input.command).ended;
  const result = { outcome: 'error', error_lines: [...ran.stderr.split('\n'), ...more] };
  const { body } = await app.agent().send('POST', `/v1/calls/${id}/result`, result);
  return { ...ran, note: body.sandbox_note as string | undefined };
}

describe('what the sandbox refuses', () => {
  it('is told, put on the receipt, and becomes drift that can be widened, but never to a credential', async () => {
    const script =
      'echo x > ~/Documents/out.csv; cat ~/.ssh/id_ed25519; echo x >> ~/.bashrc; cat missing.txt';
    const host = await confinedHost({
      mandate: MANDATE,
      policy: NO_SAFEGUARDS,
      files: { 'shop/job.sh': script, '.bashrc': '' },
    });
    const { app, home } = host;
    const notices: string[] = [];
    app.service.founder.subscribe((event) => event.type === 'notice' && notices.push(event.title));
    const { note } = await runAndReport(host, 'sh job.sh');
    expect(note).toContain(`The sandbox refused a change to ${home}/Documents/out.csv.`);
    expect(note).toContain(`The sandbox hides ${home}/.ssh/id_ed25519.`);
    expect(note).not.toContain('missing.txt');
    expect((await app.receipts())[0]?.sandbox_refused).toHaveLength(3);
    expect(notices).toEqual(['Blocked: nightly left its mandate']);

    const drift = await app.invoke('mandate.drift', {});
    const [open, never] = [true, false].map((can) => drift.find(({ canWiden }) => canWiden === can));
    expect([open?.state, open?.reasons.length]).toEqual(['open', 1]);
    expect([never?.state, never?.secret, never?.reasons.length]).toEqual(['open', true, 2]);
    const widening = { job: 'nightly', ids: [open?.id ?? 0], approve: true };
    for (const [pattern, name] of [
      [false, 'out.csv'],
      [true, '*.csv'],
    ] as const) {
      expect(await app.invoke('mandate.previewWiden', { ...widening, pattern })).toMatchObject({
        added: [{ family: 'program_writes', text: `${home}/Documents/${name}` }],
        stillBlocked: [],
      });
    }
    await expect(app.invoke('mandate.widen', { ...widening, ids: [never?.id ?? 0] })).rejects.toThrow(
      'No rule',
    );
    await app.invoke('mandate.widen', widening);
    expect((await app.invoke('mandate.drift', {})).map(({ state }) => state).sort()).toEqual([
      'open',
      'widened',
    ]);
    expect((await runAndReport(host, 'sh job.sh')).note).not.toContain('out.csv');
  });

  it('is on a role’s receipt too, masked, until that is erased', async () => {
    const token = `ghp_${'a1B2'.repeat(9)}`;
    const host = await confinedHost({
      files: { 'shop/job.sh': `name=${token}; echo > "$HOME/Documents/$name"` },
    });
    const { note } = await runAndReport(host, 'sh job.sh', [
      "touch: cannot touch 'src/app.py': Read-only file system",
    ]);
    expect(note).not.toContain('app.py');
    const [receipt] = await host.app.receipts();
    expect(receipt?.sandbox_refused).toEqual([expect.stringContaining('/Documents/')]);
    expect(JSON.stringify(receipt?.sandbox_refused)).not.toContain(token);
    expect(await host.app.invoke('mandate.drift', {})).toEqual([]);
    await host.app.invoke('receipts.erase', { ids: [receipt?.id ?? ''] });
    expect((await host.app.receipts())[0]?.sandbox_refused).toBeUndefined();
  });

  it('is hinted at to a host that sends no error lines, but not on an ordinary failure', async () => {
    const files = { 'shop/fail.sh': 'exit 1', 'shop/job.sh': 'echo 2>/dev/null > ~/Documents/new.txt' };
    const { run, home } = await confinedHost({ files });
    expect((await run('sh fail.sh')).stderr).toBe('');
    expect((await run('sh job.sh')).stderr).toContain(`does not let it change ${home}/Documents/new.txt.`);
  });
});
