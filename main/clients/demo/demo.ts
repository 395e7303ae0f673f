// One playing of a story, with a gate and a data folder of its own.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Keychain } from '../../gate/secrets/keychain.ts';
import type { Environment } from '../../system/paths.ts';
import { openService, type Service } from '../../gate/service.ts';
import { scriptedActor } from './actor.ts';
import type { Stage, Story } from './story.ts';

/** Leaves nothing behind in the founder's own keychain. */
export function memoryKeychain(secrets = new Map<string, string>()): Keychain {
  return {
    available: async () => true,
    get: async (name) => secrets.get(name),
    set: async (name, secret) => void secrets.set(name, secret),
    delete: async (name) => void secrets.delete(name),
  };
}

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
  #opened?: { service: Service; audience: Stage['audience'] };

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

  /** Gives the service, which must listen before the story plays. */
  async open(audience: Stage['audience']): Promise<Service> {
    const service = await openService({ env: this.env, founderAt: audience, keychain: memoryKeychain() });
    this.#opened = { service, audience };
    service.core.policy.accept(this.story.policy, { reason: 'Demo data.' });
    service.core.settings.set({ setup_done: true, start_at_login: false });
    return service;
  }

  /** Resolves when the story ends, or the demo is closed. */
  async play({ print, hinted, isHurried }: Playing): Promise<void> {
    const url = this.#opened?.service.core.url;
    if (!this.#opened || !url) throw new Error("The demo's gate is not listening.");
    const { service, audience } = this.#opened;
    const { core, founder } = service;
    const { signal } = this.#ending;
    const badges = new Map(this.story.profiles.map((profile) => [profile, core.badges.issue(profile)]));
    const workdir = join(this.#folder, 'work');
    mkdirSync(workdir);
    const stage: Stage = {
      founder,
      core,
      workdir,
      audience,
      print,
      actor(profile) {
        const badge = badges.get(profile);
        if (!badge) throw new Error(`The story has no profile "${profile}".`);
        return scriptedActor({ profile, badge, url, signal, print });
      },
      narrate: (text) => {
        this.hint = text;
        print(`\n${text}`);
        hinted?.();
      },
      pause: (milliseconds) =>
        sleep(isHurried || audience === 'nowhere' ? 0 : milliseconds, undefined, {
          signal: AbortSignal.any([signal]),
        }),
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
    await this.#opened?.service.close();
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
