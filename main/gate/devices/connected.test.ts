import { expect, it } from 'vitest';
import { startService } from '../../../test/support/service.ts';
import { OWN_DESKTOP } from '../../protocol/caller.ts';

const policy = {
  rules: [{ tool: 'publish', toolkit: 'site', verb: 'ship' }],
  roles: { default: { grants: [{ toolkit: 'site', verbs: ['ship'] }] } },
};

it('raises a card only while a device that can show it is connected', async () => {
  const app = await startService({ policy, founderAt: 'nowhere' });
  const publish = (page: string) => app.agent().call('publish', { page });
  expect(await publish('a')).toMatchObject({ state: 'denied', code: 'needs_human' });
  const desktop = app.service.connect(OWN_DESKTOP);
  expect(await publish('b')).toMatchObject({ state: 'waiting' });
  desktop.disconnect();
  expect(await publish('c')).toMatchObject({ state: 'denied', code: 'needs_human' });
});

it("gives a device a failure's code, and nothing that the gate still holds", async () => {
  const app = await startService({ policy });
  await expect(app.invoke('role.pause', { role: 'nobody' })).rejects.toMatchObject({ code: 'not_found' });
  (await app.invoke('settings.get', {})).card_seconds = 1;
  expect((await app.invoke('settings.get', {})).card_seconds).toBe(300);
});
