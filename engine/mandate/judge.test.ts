import { expect, test } from 'vitest';
import { actionOf } from '../../test/support/hosts.ts';
import { job, mandateFrom } from '../../test/support/job.ts';
import { analyse } from '../effects/analyse.ts';
import { compileMandate } from './check.ts';
import { judgeByMandate } from './judge.ts';
import { newRun, refund, spend } from './run.ts';

const ONE_FILE = `mandate: 1
tools: [terminal]
paths:
  write: [out/*]
  delete: [notes/*]
limits:
  max_writes_per_run: 1
  max_deletes_per_run: 1`;

function oneRun() {
  const { disk, workdir } = job(['notes/a.md', 'notes/b.md', 'out/old.md']);
  const run = newRun(workdir);
  function judge(command: string, { text = ONE_FILE, ...state } = {}) {
    const call = { tool: 'terminal', input: { command }, action: actionOf('terminal', { command }) };
    const mandate = compileMandate(mandateFrom(text), disk, workdir);
    const effects = Object.freeze(analyse(call, { disk, folders: run.folders }));
    return judgeByMandate(call, effects, {
      kind: 'watched',
      mandate,
      onDrift: 'blocked',
      run,
      disk,
      ...state,
    });
  }
  return { run, judge, disk, workdir };
}

test('only proposes a charge, which can be spent and given back', () => {
  const { run, judge, workdir } = oneRun();
  const { charge } = judge('cd notes && rm a.md');
  expect(run).toEqual(newRun(workdir));
  spend(run, charge!);
  expect(judge(`rm ${workdir}/notes/b.md`).objection).toMatchObject({ code: 'off_mandate' });
  refund(run, charge!);
  expect(run).toEqual(newRun(workdir));
});

test('a call that holds the last of the budget passes again, and is not charged again', () => {
  const { run, judge } = oneRun();
  spend(run, judge('rm notes/a.md').charge!);
  expect(judge('rm notes/a.md').drift?.violations.map(({ cause }) => cause)).toEqual(['deletes']);
  const { objection, drift, charge } = judge('rm notes/a.md', { isCharged: true });
  expect([objection, drift, charge]).toEqual([undefined, undefined, undefined]);
});

test('a narrower mandate stops a charged call, though the run counts its file as created', () => {
  const { run, judge } = oneRun();
  spend(run, judge('echo x > out/new.md').charge!);
  const { objection } = judge('echo x > out/new.md', {
    isCharged: true,
    text: ONE_FILE.replace('out/', 'tmp/'),
  });
  expect(objection?.reason).toContain('may not create out/new.md');
});

test.each([
  ['blocked', 'deny', false],
  ['carded', 'card', false],
  ['observed', undefined, true],
])('drift that is %s has the objection %s', (onDrift, kind, isCharged) => {
  const { objection, drift, charge } = oneRun().judge('rm out/old.md', { onDrift });
  expect([objection?.kind, drift?.action, charge !== undefined]).toEqual([kind, onDrift, isCharged]);
});

test('a failure denies an enforced call, and only marks an observed one', () => {
  const { judge, disk: working } = oneRun();
  const disk = { ...working, locate: () => expect.unreachable('no disk') };
  expect(() => judge('make test', { disk })).toThrow('no disk');
  expect(judge('make test', { disk, onDrift: 'observed' })).toEqual({
    failure: expect.stringContaining('no disk'),
  });
});
