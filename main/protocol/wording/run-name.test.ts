import { expect, it } from 'vitest';
import { runLabel, runName } from './run-name.ts';

const session = 'cron_ecc497f6577e_20260310_020000';
const execution = '0f8fad5bd9cb469fa16570867728950e';
const startedAt = new Date(2026, 2, 10, 2, 0, 7).getTime();
const job = (run: string) => ({ id: 'ecc497f6577e', name: 'triage', run });

it.each([
  [{ workOrder: session, job: job(session) }, 'triage, 2026-03-10 02:00'],
  [{ workOrder: session }, 'Cron job ecc497f6577e, 2026-03-10 02:00'],
  [{ workOrder: session, job: { id: 'other', name: 'other' } }, 'Cron job ecc497f6577e, 2026-03-10 02:00'],
  [{ workOrder: execution, job: job(execution), sessionId: session, startedAt }, 'triage, 2026-03-10 02:00'],
  [{ workOrder: execution, job: job(execution) }, 'triage'],
  [{ workOrder: 't_e270d12f', title: 'Design a shirt' }, 'Design a shirt'],
  [{ workOrder: 't_e270d12f', origin: 'kanban' }, 'Kanban task e270d12f'],
  [{ workOrder: 'abc', sessionId: 'abc', startedAt }, 'A chat, 2026-03-10 02:00'],
  [{ workOrder: 'WO-17', job: job(session), startedAt }, 'WO-17'],
])('names %j', (facts, label) => expect(runLabel(runName(facts))).toBe(label));

it('shortens the name and keeps the time', () => {
  const name = runName({ workOrder: session, job: { ...job(session), name: 'a very long name of a job' } });
  expect(runLabel(name, 28)).toBe('a very lo…, 2026-03-10 02:00');
});
