// A strict policy of 8,000 rules against one of 10.
import assert from 'node:assert';
import { VERBS } from '../../engine/call.ts';
import { applyPolicy } from '../../engine/policy/ruling.ts';
import { loadPolicy } from '../../engine/policy/load.ts';
import { type Figure, microsecondsEach, ratio } from './figures.ts';

const QUESTIONS = 1000;
const TOOLS_IN_A_TOOLKIT = 80;

export function policyOf(file: object) {
  const loaded = loadPolicy(JSON.stringify(file));
  assert(loaded.ok, JSON.stringify(loaded.problems));
  return loaded.policy;
}

/** One rule a tool, and no catalog. The questions are spread evenly over `asked` of the rules. */
function passOver(size: number, asked: number) {
  const rules = Array.from({ length: size }, (_, index) => {
    const toolkit = `Toolkit${String(Math.floor(index / TOOLS_IN_A_TOOLKIT)).padStart(2, '0')}`;
    return { tool: `${toolkit}.Action${String(index).padStart(4, '0')}`, toolkit, verb: VERBS[index % 3] };
  });
  const toolkits = [...new Set(rules.map(({ toolkit }) => toolkit))];
  const policy = policyOf({
    unlisted_host_tools: 'deny',
    rules,
    roles: { worker: { grants: toolkits.map((toolkit) => ({ toolkit, verbs: VERBS })) } },
  });
  const role = policy.roleOf('worker');
  const wanted = Array.from({ length: QUESTIONS }, (_, index) => rules[((index % asked) * size) / asked]!);
  const pass = () => wanted.map(({ tool }) => applyPolicy(policy, { role, tool, input: {} }));
  assert.deepEqual(
    pass().map(({ code = null, verb }) => [code, verb]),
    wanted.map(({ verb }) => [null, verb]),
  );
  return pass;
}

export async function measure(): Promise<Figure[]> {
  const passes = [passOver(10, 10), passOver(8000, QUESTIONS)];
  const [small, large] = await microsecondsEach(QUESTIONS, passes);
  return [ratio('8,000 rules against 10', large, small, 'µs', { atMost: 1.5 })];
}
