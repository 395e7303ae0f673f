import { expect, test } from 'vitest';
import { CALL_ID_PREFIX } from '../../protocol/claude-hook.ts';
import { startService } from '../../../test/support/service.ts';
import { fakeClock } from '../../../test/support/clock.ts';
import { HookReports } from './sessions.ts';

test('a call in the second in which its session began counts as word from that session', async () => {
  const clock = fakeClock();
  const app = await startService({ clock });
  const reports = new HookReports(app.core.store);
  await clock.advance(1400 - (clock.now() % 1000));
  const session = { pid: 1, sessionId: 'one', cwd: '/', startedAt: clock.now() };
  await clock.advance(100);
  await app.agent().call('read_file', { path: 'a' }, { call_id: `${CALL_ID_PREFIX}1`, session_id: 'one' });
  reports.noteReceipt((await app.receipts())[0], clock.now());
  expect([reports.hasHeard(session), reports.lastHeard('default')]).toEqual([true, clock.now()]);
});
