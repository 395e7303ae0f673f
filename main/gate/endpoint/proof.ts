// `GET /v1/proof`, the one route that takes no token. A client asks it first, to know that the gate is who listens.
import { randomBytes } from 'node:crypto';
import type { Socket } from 'node:net';
import { Refusal } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/hashes.ts';
import { holderOf, proofOf } from '../../system/gate-proof.ts';

const secret = (): string => randomBytes(24).toString('hex');

export class GateProof {
  // A shell cannot compute a proof, so it is given one. It can only leak to a stranger on the port, once this run is over.
  readonly #knock = secret();
  readonly #answer = secret();

  /** The text of endpoint.proof. */
  fileFor(port: number): string {
    return `${port} ${this.#knock} ${this.#answer}\n`;
  }

  answer(query: string, { remoteAddress, remotePort }: Socket, tokenHashes: string[]): object {
    const { knock, holder, nonce = '' } = Object.fromEntries(new URLSearchParams(query));
    if (knock !== undefined && sha256(knock) === sha256(this.#knock)) return { proof: this.#answer };
    const hash = tokenHashes.find((each) => holderOf(each) === holder);
    if (!hash) throw new Refusal('no_badge', 'This badge is not valid.');
    const peer = `${remoteAddress}:${remotePort}`;
    return { proof: proofOf(hash, nonce, peer), peer };
  }
}
