import * as fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readDefinition } from './definition.ts';
import { allowedEnvironment } from './environment.ts';
import { describeTool, planCommands } from './plan.ts';

const { definition } = readDefinition(readFileSync('policies/tools/jw3.yaml', 'utf8'));
const toolNamed = (name) => definition.tools.find((tool) => tool.name === name);
const plan = (name, input) => planCommands(definition, toolNamed(name), input);
const lines = (name, input) => plan(name, input).commands.map(({ args }) => args.join(' '));
const order = { pair: 'SOL/USDT', side: 'buy', amount: 2 };

describe('the JW3 tools', () => {
  test.each([
    ['jw3_positions', { exchange: '', pair: null }, 'positions --json'],
    [
      'jw3_analyze',
      { kind: 'Prediction', slug_or_pair: 'rain', exchange: 'x' },
      'analyze prediction rain --json',
    ],
    ['jw3_scan', { min_chg: -5.5 }, 'scan fade --min-chg -5.5 --json'],
    [
      'jw3_propose',
      { kind: 'note', note_body: 'a\nb', note_mode: 'replace' },
      'diary-note --body a\nb --mode replace --json',
    ],
    ['jw3_exits', { pair: 'A', tp: 3, market: 'false' }, 'exits --pair A --tp 3 --json'],
    ['jw3_cancel', { pair: 'A', all_for_pair: true, confirm: true }, 'cancel-all --pair A --yes --json'],
  ])('%s %j', (name, input, line) => expect(lines(name, input)).toEqual([line]));

  test('a confirmed order says what it does and always gets a card', () => {
    const planned = plan('jw3_execute', {
      ...order,
      side: 'BUY',
      exchange: 'kucoin',
      lev: '3',
      market: true,
      stop: 130,
      confirm: 'true',
    });
    expect(planned.action).toBe('ORDER with real funds: buy 2 SOL/USDT on kucoin, at market, 3x, stop 130');
    expect(planned.defaults).toMatchObject({ toolkit: 'jw3', verb: 'ship', alwaysCard: true, exit: false });
    expect(planned.input).toEqual({
      ...order,
      exchange: 'kucoin',
      lev: 3,
      market: true,
      stop: 130,
      confirm: true,
    });
  });

  test.each([undefined, null, false, 'false', 1, 0, 'yes', '1', 'TRUE', [true], {}])(
    'confirm %j is a dry run',
    (confirm) => {
      const input = { ...order, confirm };
      expect(lines('jw3_execute', input)).toEqual(['execute --pair SOL/USDT --side buy --amount 2 --json']);
      expect(plan('jw3_execute', input).defaults).toEqual({ toolkit: 'jw3', verb: 'look' });
    },
  );

  test.each([
    ['0.10', '0.1'],
    [5.0, '5'],
    [1e-7, '0.0000001'],
    ['1E3', '1000'],
    ['007.', '7'],
    ['0.1234567890123456789012', '0.1234567890123456789012'],
  ])('the amount %j is sent as %s', (amount, sent) => {
    expect(plan('jw3_execute', { ...order, amount }).commands[0].args).toContain(sent);
  });

  test.each([
    [{ margin_mode: '--yes' }, 'cannot start with "-"'],
    [{ margin_mode: ' -y' }, 'cannot start with "-"'],
    [{ amount: -1 }, 'cannot start with "-"'],
    [{ pair: 'SOL\u202e/USDT' }, 'control or format'],
    [{ pair: 'SOL\n' }, 'control or format'],
    [{ pair: 'x'.repeat(65) }, 'over 64'],
    [{ amount: '1,000' }, 'plain number'],
    [{ amount: 'NaN' }, 'plain number'],
    [{ amount: '1e999' }, 'too large'],
    [{ amount: 2 ** 60 }, 'Send it as text'],
    [{ amount: true }, 'must be a number'],
    [{ lev: 2.5 }, 'whole number'],
    [{ market: 1 }, 'true or false'],
    [{ side: 'up' }, 'one of: buy, sell'],
    [{ stpo: 1 }, 'Did you mean "stop"?'],
    [{ amount: null }, 'needs amount'],
    [{ pair: '' }, 'needs pair'],
    [{ risk_usd: 1 }, 'not both'],
  ])('%j is refused, dry or not', (change, reason) => {
    for (const confirm of [false, true]) {
      const denial = plan('jw3_execute', { ...order, ...change, confirm });
      expect(denial).toEqual({ code: 'invalid_input', reason: expect.stringContaining(reason) });
    }
  });

  test('cancelling across pairs is refused', () => {
    expect(plan('jw3_cancel', { all_pairs: true, order_id: '7' }).reason).toContain('across all pairs');
    expect(plan('jw3_cancel', { all_for_pair: true }).reason).toContain('needs pair');
  });

  test('an input that is not sent cannot satisfy a rule', () => {
    expect(plan('jw3_cancel', { order_id: '7', pair: 'SOL/USDT' }).input).toEqual({
      order_id: '7',
      confirm: false,
    });
  });

  test('close and cancel are the exits', () => {
    expect(definition.tools.filter(({ exit }) => exit).map(({ name }) => name)).toEqual([
      'jw3_close',
      'jw3_cancel',
    ]);
  });

  test('a model is told which inputs every form needs', () => {
    const required = (name) => describeTool(toolNamed(name)).parameters.required;
    expect(required('jw3_execute')).toEqual(['pair', 'side']);
    expect(required('jw3_analyze')).toEqual(['slug_or_pair']);
    expect(required('jw3_cancel')).toEqual([]);
  });
});

describe('for any input', () => {
  const hostile = fc.oneof(
    fc.constantFrom(
      '--yes',
      '-y',
      '--yes=1',
      ' --yes',
      'a --yes',
      'a\n--yes',
      'a\0--yes',
      '{confirm}',
      ['--yes'],
      -1,
    ),
    fc.string({ unit: 'binary' }),
    fc.jsonValue(),
  );
  const fitting = ({ type, choices }) =>
    ({
      string: choices ? fc.constantFrom(...choices) : fc.stringMatching(/^[A-Z/]{1,9}$/),
      number: fc.oneof(
        fc.double({ min: 0.001, max: 1e6, noNaN: true }),
        fc.stringMatching(/^\d{1,22}\.\d{0,22}$/),
      ),
      integer: fc.nat(),
      boolean: fc.boolean(),
    })[type];
  // Mostly sound inputs with a hostile value or two, since wholly random ones are all refused.
  const inputsFor = (tool) =>
    fc
      .tuple(
        fc.record(
          Object.fromEntries(
            [...tool.inputs].map(([name, spec]) => [name, fc.option(fitting(spec), { freq: 4 })]),
          ),
        ),
        fc.dictionary(fc.constantFrom(...tool.inputs.keys(), 'confirm', 'yes'), hostile, { maxKeys: 2 }),
        tool.confirm
          ? fc.record({ confirm: fc.constantFrom(true, 'true', false, 1, 'yes') })
          : fc.constant({}),
      )
      .map(([sound, bad, confirm]) => ({ ...sound, ...confirm, ...bad }));

  test.each(definition.tools)(
    '$name sends --yes only with a card, and plans the same twice',
    async (tool) => {
      const seen = new Set();
      await fc.assert(
        fc.property(inputsFor(tool), (input) => {
          const planned = planCommands(definition, tool, input);
          if ('code' in planned) return;
          const confirmed = Boolean(tool.confirm) && (input.confirm === true || input.confirm === 'true');
          seen.add(confirmed);
          const flags = planned.commands.flatMap(({ args }) => args.filter((arg) => /^\s*--?y/.test(arg)));
          expect(flags).toEqual(confirmed ? ['--yes'] : []);
          expect(planned.defaults.alwaysCard === true && planned.defaults.verb === 'ship').toBe(confirmed);
          expect(planCommands(definition, tool, planned.input)).toEqual(planned);
        }),
        { numRuns: 500 },
      );
      expect(seen.size).toBe(tool.confirm ? 2 : 1);
    },
  );
});

test("a program sees only allowed variables, and never the app's keys", () => {
  const env = { PATH: '/bin', JW3_PAT: 'a', OPENAI_API_KEY: 'b', ARCADE_API_KEY: 'c', SystemRoot: 'd' };
  expect(allowedEnvironment(env, ['JW3_*', 'ARC*'], 'linux')).toEqual({ PATH: '/bin', JW3_PAT: 'a' });
  expect(allowedEnvironment(env, [], 'win32')).toEqual({ PATH: '/bin', SystemRoot: 'd' });
});
