import type { Http2Session } from 'node:http2';
import { SECOND } from '../../engine/durations.ts';

const PING_GAP = 10 * SECOND;

/** Ends the session once a ping is still unanswered when the next is due. A laptop that sleeps closes no connection. */
export function endWhenSilent(session: Http2Session): void {
  let isWaiting = false;
  const timer = setInterval(() => {
    if (isWaiting || session.closed || session.destroyed) return session.destroy();
    isWaiting = true;
    session.ping(() => (isWaiting = false));
  }, PING_GAP).unref();
  session.once('close', () => clearInterval(timer));
}
