import { onTestFinished } from 'vitest';
import type { Card } from '../../main/protocol/card.ts';
import { Demo } from '../../main/clients/demo/demo.ts';
import type { Story } from '../../main/clients/demo/story.ts';
import type { GateClient } from '../../main/protocol/client.ts';
import { openDemoGate } from '../../main/local-gate.ts';
import { isolatedEnv } from './service.ts';

interface Options {
  env?: Record<string, string>;
  /** Answers each card. Without it there is no audience, and a call that needs a card is denied. */
  answer?: (card: Card) => boolean;
  /** Hears each printed line. */
  onLine?: (line: string, founder: GateClient) => void;
}

/** Plays a story to its end, without pauses. Its service stays open until the running test ends. */
export async function playStory(story: Story, { env, answer, onLine }: Options = {}) {
  const demo = new Demo(story, { ...isolatedEnv(), ...env });
  onTestFinished(() => demo.close());
  const gate = await demo.open({ openDemoGate }, answer ? 'terminal' : 'nowhere');
  const founder = gate.connect({ id: 'test', surfaces: answer ? ['window'] : [] });
  await gate.listen();
  founder.subscribe((event) => {
    if (event.type !== 'card-raised' || !answer) return;
    setImmediate(() => founder.invoke('cards.answer', { id: event.card.id, approve: answer(event.card) }));
  });
  const lines: string[] = [];
  await demo.play({
    isHurried: true,
    print(line) {
      lines.push(line);
      onLine?.(line, founder);
    },
  });
  const { receipts } = await founder.invoke('receipts.list', { filter: { kind: 'call' }, limit: 1000 });
  /** `receipts` is oldest first. */
  return { founder, output: lines.join('\n'), receipts: receipts.toReversed() };
}
