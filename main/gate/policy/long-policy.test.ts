// A long policy is checked on another thread, and must come out as a short one does.
import { expect, test } from 'vitest';
import { startService } from '../../../test/support/service.ts';

const POLICY = `roles:
  default:
    approval: mandate
    limits: { per_day: 150 }
    grants: [{ toolkit: '*', verbs: [look, draft, ship] }]
rules:
  - { tool: pay, toolkit: bank, verb: ship, amount: sum }
  - { tool: 'Shop.List*', toolkit: shop, verb: look }
  - { tool: termnal, toolkit: shell, verb: draft }
`;
const PADDING = '# This line makes the text long.\n'.repeat(400);

async function outcomeOf(text: string) {
  const app = await startService();
  const { diff, ...preview } = await app.invoke('policy.preview', { text });
  const refusal = await app.invoke('policy.save', { text }).then(
    () => undefined,
    ({ message }) => message,
  );
  const calls = [];
  for (const [tool, input] of [
    ['pay', { sum: 100 }],
    ['pay', { sum: 50.01 }],
    ['Shop.ListAll', {}],
  ]) {
    const { state, code, verb } = await app.agent().call(tool, input);
    calls.push([state, code, verb]);
  }
  const { file } = app.core.policy.current;
  return {
    preview,
    refusal,
    calls,
    file,
    warnings: app.core.policy.warnings,
    showsRule: diff?.includes('tool: pay'),
  };
}

test('its preview, warnings and decisions are the same', async () => {
  const short = await outcomeOf(POLICY);
  expect(short).toMatchObject({ refusal: undefined, showsRule: true, warnings: [{ line: 9 }] });
  expect(await outcomeOf(POLICY + PADDING)).toEqual(short);
});

test('a mistake in it is refused in the same words', async () => {
  const mistaken = POLICY.replace('verb: look', 'verb: lok');
  const short = await outcomeOf(mistaken);
  expect(short.refusal).toContain('lok');
  expect(await outcomeOf(mistaken + PADDING)).toEqual(short);
});
