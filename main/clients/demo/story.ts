// A demo is a story: scripted agents whose calls go through the real endpoint, into a throwaway data folder.
import type { z } from 'zod';
import type { activityReport } from '../../protocol/activity.ts';
import type { CallAnswer, CallRequest, JsonObject } from '../../protocol/call.ts';
import type { GateClient } from '../../protocol/client.ts';
import type { Screen } from '../../protocol/events.ts';
import type { Environment } from '../../system/paths.ts';
import type { DemoGate } from '../launcher.ts';

export interface CallOptions extends Partial<Omit<CallRequest, 'call_id' | 'tool' | 'input'>> {
  /** Runs after the claim, and gives the receipt its outcome. Without it, the outcome is `ok`. */
  perform?(): Promise<{ outcome: string; error?: string }>;
  /** Prints no line, for stories with very many calls. */
  quiet?: boolean;
}

export interface Actor {
  /**
   * Asks the gate and waits for any card. A permitted call is claimed and reported as done, as an agent's
   * host would; the tool itself is make-believe, so the story acts out its effect when `ran` is true.
   */
  call(tool: string, input: JsonObject, options?: CallOptions): Promise<CallAnswer & { ran: boolean }>;
  /** Thinking, speech or usage, as the Floor shows it. */
  report(activity: z.input<typeof activityReport>): Promise<void>;
}

export interface Stage {
  actor(profile: string): Actor;
  founder: GateClient;
  gate: DemoGate;
  env: Environment;
  /** An empty folder for the actors' files, outside the data folder. */
  workdir: string;
  /** `nowhere`: no display and no terminal, so a call that needs a card is denied as `needs_human`. */
  audience: 'desktop' | 'terminal' | 'nowhere';
  /** Prints a line, and makes it the hint in the window's banner. */
  narrate(text: string): void;
  /** Prints a line, such as a row of results. */
  print(text: string): void;
  /** A pause for the eye. With no audience it takes no time. */
  pause(milliseconds: number): Promise<void>;
}

export interface Story {
  /** `countersign demo NAME` */
  name: string;
  title: string;
  /** The text of a policy file. */
  policy: string;
  profiles: string[];
  /** Where the window opens. */
  screen: Screen;
  /** Must end by itself when there is no audience. In a terminal the demo then ends; a window stays open. */
  play(stage: Stage): Promise<void>;
}
