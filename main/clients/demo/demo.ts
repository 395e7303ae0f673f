// One playing of a story, with a gate and a data folder of its own.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { GateClient } from '../../protocol/client.ts';
import type { Environment } from '../../system/paths.ts';
import { AgentClient } from '../agents/agent.ts';
import type { DemoGate, Launcher } from '../launcher.ts';
import { scriptedActor } from './actor.ts';
import type { Stage, Story } from './story.ts';

interface Playing {
  print(line: string): void;
  /** The hint has changed. */
  hinted?(): void;
  /** Leaves out the story's pauses. */
  isHurried?: boolean;
}

export class Demo {
  readonly story: Story;
  readonly env: Environment;
  /** The last thing that the story narrated. */
  hint = '';
  readonly #folder = realpathSync(mkdtempSync(join(tmpdir(), 'countersign-demo-')));
  readonly #ending = new AbortController();
  #opened?: { gate: DemoGate; founder: GateClient; audience: Stage['audience'] };

  constructor(story: Story, env: Environment) {
    this.story = story;
    this.env = {
      ...env,
      COUNTERSIGN_HOME: join(this.#folder, 'data'),
      COUNTERSIGN_PORT: '0',
      // So that the demo's Setup screen cannot point the founder's real agents at this gate.
      HERMES_HOME: join(this.#folder, 'hermes'),
    };
  }

  /** Gives the gate, which must listen before the story plays. */
  async open(launcher: Pick<Launcher, 'openDemoGate'>, audience: Stage['audience']): Promise<DemoGate> {
    const gate = await launcher.openDemoGate(this.env);
    // The script gives the founder's commands, but the cards are left to the audience's own device.
    const founder = gate.connect({ id: 'demo', surfaces: [] });
    this.#opened = { gate, founder, audience };
    await founder.invoke('policy.save', { text: this.story.policy });
    await founder.invoke('settings.set', { setup_done: true, start_at_login: false });
    return gate;
  }

  /** Resolves when the story ends, or the demo is closed. */
  async play({ print, hinted, isHurried }: Playing): Promise<void> {
    if (!this.#opened) throw new Error("The demo's gate is not open.");
    const { signal } = this.#ending;
    const { founder, audience } = this.#opened;
    const badges = new Map<string, string>();
    for (const profile of this.story.profiles)
      badges.set(profile, (await founder.invoke('badges.issue', { profile })).token);
    const workdir = join(this.#folder, 'work');
    mkdirSync(workdir);
    const skipsPauses = isHurried || audience === 'nowhere';
    const stage: Stage = {
      ...this.#opened,
      env: this.env,
      workdir,
      print,
      actor: (profile) => {
        const badge = badges.get(profile);
        if (!badge) throw new Error(`The story has no profile "${profile}".`);
        return scriptedActor(
          profile,
          new AgentClient({ ...this.env, COUNTERSIGN_BADGE: badge }, {}),
          signal,
          print,
        );
      },
      narrate: (text) => {
        this.hint = text;
        print(`\n${text}`);
        hinted?.();
      },
      // Each pause has a signal of its own, so that a hundred actors do not crowd one with listeners.
      pause: (milliseconds) =>
        sleep(skipsPauses ? 0 : milliseconds, undefined, { signal: AbortSignal.any([signal]) }),
    };
    print(`Countersign demo: ${this.story.title}.`);
    print('This is demo data: scripted agents call the real gate, in a temporary data folder.');
    if (audience === 'nowhere')
      print('There is no terminal to answer in, so each call that needs a card is denied.');
    await this.story.play(stage).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
  }

  async close(): Promise<void> {
    this.#ending.abort();
    await this.#opened?.gate.close();
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
