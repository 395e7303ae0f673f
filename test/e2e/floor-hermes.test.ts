import { expect, it, onTestFinished } from 'vitest';
import { startHermes, terminal } from '../support/hermes.ts';
import { startService } from '../support/service.ts';

it("shows real Hermes's thought, scrubbed speech and call, and meters its requests", async () => {
  const app = await startService({ policy: { profile_roles: { default: 'cos' }, roles: { cos: {} } } });
  const hermes = await startHermes({ modelName: 'priced' });
  onTestFinished(() => hermes.stop());
  hermes.install({ badges: app.badges, dataFolder: app.home });
  await hermes.chat([{ ...terminal('true'), say: 'I will write to ada@example.com first. Then more.' }]);

  // Two requests, each of 1,200 tokens at $2 a million and 34 at $10.
  await expect
    .poll(async () => (await app.invoke('cost.summary', {})).rows)
    .toMatchObject([
      { name: 'cos', requests: 2, input_tokens: 2400, output_tokens: 68, cost_usd: '0.00548' },
    ]);
  const { events } = await app.invoke('floor.feed', {});
  expect(events.map((event) => event.text ?? event.call?.tool ?? event.kind)).toEqual(
    expect.arrayContaining(['think', 'I will write to … first.', 'terminal']),
  );
});
