import type { Call } from '../../../engine/call.ts';

/** Hermes's own dangerous-command prompt, sent by the plugin as a call with the input `{command, description}`. */
export const HOST_PROMPT = 'hermes_approval';

const REMEMBERED_FOR = 60_000;

/** Commands that the founder has just approved here, so that Hermes's prompt about them is not a second card. */
export class HostPrompts {
  #approved: { profile: string; command: unknown; at: number }[] = [];

  remember({ profile, tool, input }: Call, at: number): void {
    if (tool === HOST_PROMPT) return;
    this.#approved = this.#approved.filter((entry) => at - entry.at < REMEMBERED_FOR);
    const command = input.command ?? input.code;
    if (typeof command === 'string') this.#approved.push({ profile, command, at });
  }

  /** One approval answers one prompt. */
  take({ profile, input }: Call, now: number): boolean {
    const index = this.#approved.findIndex(
      (entry) =>
        entry.profile === profile && entry.command === input.command && now - entry.at < REMEMBERED_FOR,
    );
    return index >= 0 && this.#approved.splice(index, 1).length > 0;
  }
}
