// Makes each command's sandbox. A host takes a few milliseconds to start a shell, and that shell is usually as the
// session's last one was, so the sandbox is made in the meantime on that guess.
import { isDeepStrictEqual } from 'node:util';
import { logError } from '../../system/log.ts';
import { makeSandbox, type HostShell, type Sandbox, type SandboxUses } from './sandbox.ts';
import type { Session } from './session.ts';
import type { Sessions } from './sessions.ts';
import type { Ticket } from './tickets.ts';

/** A sandbox rests on what was on the disk when it was made, so one that has waited longer is made again. */
const FRESH_MILLISECONDS = 100;

interface Early {
  session: Session;
  shell: HostShell;
  making: Promise<Sandbox | undefined>;
  discarding?: Promise<void>;
}

const discard = (early: Early): Promise<void> =>
  (early.discarding ??= early.making.then((sandbox) => sandbox?.clearAway()).catch(logError));

export class Sandboxes {
  readonly #uses: SandboxUses;
  readonly #sessions: Sessions;
  readonly #lastShells = new WeakMap<Session, HostShell>();
  /** It holds a ticket's until its launcher comes. */
  readonly #early = new WeakMap<Ticket, Early>();

  constructor(uses: SandboxUses, sessions: Sessions) {
    this.#uses = uses;
    this.#sessions = sessions;
  }

  makeEarly(ticket: Ticket): void {
    const session = this.#sessions.existing(ticket.confined);
    const shell = session && this.#lastShells.get(session);
    if (!shell || ticket.denial()) return;
    // A failure is met again, and told, when the launcher comes.
    const making = makeSandbox(this.#uses, ticket, session, shell).catch(() => undefined);
    const early = { session, shell, making };
    this.#early.set(ticket, early);
    setTimeout(() => this.#early.has(ticket) && void discard(early), FRESH_MILLISECONDS).unref();
  }

  async for(ticket: Ticket, { cwd, variables }: HostShell): Promise<Sandbox> {
    const early = this.#early.get(ticket);
    this.#early.delete(ticket);
    const shell = { cwd, variables };
    const session = await this.#sessions.of(ticket.confined);
    this.#lastShells.set(session, shell);
    const fits = early?.session === session && !early.discarding && isDeepStrictEqual(early.shell, shell);
    const made = fits && (await early.making);
    if (made) return made;
    // Both would use the ticket's folder.
    if (early) await discard(early);
    return makeSandbox(this.#uses, ticket, session, shell);
  }
}
