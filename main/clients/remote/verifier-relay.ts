// Stands in for another gate's verifier on this computer's loopback, which is where Arcade sends the browser.
import { once } from 'node:events';
import type { Server } from 'node:http';
import { browserServer } from '../../../verifier/browser-server.ts';
import type { Invoke } from '../../protocol/client.ts';
import { messageOf, Refusal } from '../../protocol/errors.ts';
import { isLoopback } from '../../protocol/pairing.ts';
import { MINUTE, SECOND } from '../../protocol/text.ts';
import { pause } from '../../system/backoff.ts';

const CHECK_GAP = 3 * SECOND;
const LONGEST_SIGN_IN = 16 * MINUTE;
const NOT_REACHED =
  '<!doctype html><title>Countersign</title><p>The gate is not reached. Reload this page once it is.';

/** It serves one gate at a time, and only once the founder has begun a sign-in there from this computer. */
export class VerifierRelay {
  #open?: { server: Server; origin: string };

  /** The address that it answers at, if it is open. */
  get origin(): string | undefined {
    return this.#open?.origin;
  }

  /** Does nothing for a link that does not lead to loopback, since the browser reaches that by itself. */
  async openFor(invoke: Invoke, link: string): Promise<void> {
    const { protocol, hostname, port, origin } = new URL(link);
    const host = hostname.replace(/[[\]]/g, '');
    if (protocol !== 'http:' || !isLoopback(host)) return;
    this.close();
    const server = browserServer((request) =>
      invoke('arcade.verify', request).catch(() => ({ status: 502, html: NOT_REACHED })),
    );
    try {
      await once(server.listen(Number(port), host), 'listening');
    } catch (error) {
      const isTaken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
      const cause = isTaken ? 'another sign-in or program is using that port' : messageOf(error);
      throw new Refusal(
        'verifier_unavailable',
        `This computer cannot listen at ${origin} for the sign-in: ${cause}.`,
      );
    }
    this.#open = { server, origin };
    void this.#closeWithVerifier(server, invoke);
  }

  close(): void {
    this.#open?.server.close().closeAllConnections();
    this.#open = undefined;
  }

  /** A broken link does not close it, because the sign-in can go on once the gate is reached again. */
  async #closeWithVerifier(server: Server, invoke: Invoke): Promise<void> {
    const deadline = Date.now() + LONGEST_SIGN_IN;
    while (this.#open?.server === server) {
      await pause(CHECK_GAP);
      const status = await invoke('arcade.status', {}).catch(() => undefined);
      const isOver = status?.isVerifierOpen === false || Date.now() > deadline;
      if (isOver && this.#open?.server === server) this.close();
    }
  }
}
