import type { Call } from '../../../engine/call.ts';
import { MINUTE } from '../../../engine/durations.ts';
import type { Clock } from '../../system/clock.ts';

const REMEMBERED_FOR = MINUTE;

interface Approval {
  profile: string;
  command: string;
  at: number;
}

/** Commands that the founder has just approved here, so that a host's own prompt about one is not a second card. */
export class HostPrompts {
  readonly #clock: Clock;
  #approvals: Approval[] = [];

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  #recent(): Approval[] {
    return this.#approvals.filter(({ at }) => this.#clock.now() - at < REMEMBERED_FOR);
  }

  noteApproved({ profile, action, input }: Call): void {
    const command = input.command ?? input.code;
    if (action.kind !== 'prompt' && typeof command === 'string')
      this.#approvals = [...this.#recent(), { profile, command, at: this.#clock.now() }];
  }

  /** The approval that answers the call, if that is a prompt. */
  answerTo({ profile, action, input }: Call): Approval | undefined {
    if (action.kind !== 'prompt') return undefined;
    return this.#recent().find(
      (approval) => approval.profile === profile && approval.command === input.command,
    );
  }

  /** One approval answers one prompt. */
  useAnswer(call: Call): void {
    const used = this.answerTo(call);
    if (used) this.#approvals = this.#approvals.filter((approval) => approval !== used);
  }
}

export const HOST_PROMPT = 'hermes_approval';
