import type { Stage } from '../../story.ts';

const THINKING_MS = 1300;
const SPEAKING_MS = 1700;

/** Long enough to watch a worker walk to the kiosk and start back. */
export const ERRAND_MS = 3000;

// Made-up figures, of the size that one model request has.
const USAGE = { model: 'demo-model', input_tokens: 24_000, output_tokens: 1200, cost_usd: 0.09 };

/** One turn of a model, as the Hermes plugin reports it: a thought, its bill, and what was said. */
export async function speak(stage: Stage, profile: string, text: string, work_order: string): Promise<void> {
  const actor = stage.actor(profile);
  await actor.report({ kind: 'think', work_order });
  await stage.pause(THINKING_MS);
  await actor.report({ kind: 'usage', work_order, ...USAGE });
  await actor.report({ kind: 'say', work_order, text });
  await stage.pause(SPEAKING_MS);
}
