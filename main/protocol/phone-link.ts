// What a gate and the client that talks to the phone need of each other.
import type { GateClient } from './client.ts';
import type { PhoneSettings } from './phone.ts';

/** All that the gate gives the client which talks to the phone. */
export interface PhoneLink {
  token: string;
  gateName: string;
  /** Undefined until someone has been paired. `user` is their id in the messaging service. */
  founder(): { user: string; gate: GateClient } | undefined;
  /** Pairs this user, if the code is good. */
  pair(code: string, user: { id: string; name: string }): boolean;
  settings(): PhoneSettings;
  isFounderAtDesk(): boolean;
  /** What the client must know after a restart. It is stored, so it may hold no secret and no text of a call. */
  recall<Value>(key: string): Value | undefined;
  remember(key: string, value: unknown): void;
  report(problem: string | undefined): void;
}

/** A messaging service, as the gate sees it. */
export interface PhoneService {
  /** Finds the token in what the founder pasted, and asks nobody. `id` is the part of it that names the bot. */
  readToken(pasted: string): { token: string; id: string };
  /** Gives the bot's name, or refuses with the reason why it cannot be used. */
  checkBot(token: string): Promise<string>;
  linkTo(bot: string, code: string): string;
  /** Runs until `stop` is aborted. */
  run(link: PhoneLink, stop: AbortSignal): Promise<void>;
}
