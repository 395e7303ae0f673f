// The gates that this computer is paired with. Their names and addresses are in a file, and their keys in the secrets.
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { hostname } from 'node:os';
import { z } from 'zod';
import { parseObject } from '../../protocol/call.ts';
import type { ClientSecrets } from '../../protocol/client.ts';
import { Refusal } from '../../protocol/errors.ts';
import { LONGEST_GATE_NAME, OWN_GATE_NAME } from '../../protocol/gates.ts';
import { pairingAnswer, parseAddress, parseLink } from '../../protocol/pairing.ts';
import { clip, visible } from '../../protocol/text.ts';
import { unusedName } from '../../protocol/wording/unused-name.ts';
import { readTextFile, replaceFile } from '../../system/files.ts';
import { filesIn } from '../../system/paths.ts';
import { newTlsIdentity } from '../../system/tls-identity.ts';
import { ask, openSession, type Credentials } from './session.ts';

const pairedGate = z.object({
  id: z.string().regex(/^[0-9a-f]+$/),
  name: z.string(),
  address: z.object({ host: z.string(), port: z.int() }),
  /** What that gate calls this computer. */
  deviceId: z.string(),
  /** A halt did not reach it, and is sent as soon as it can be. */
  isHaltOwed: z.boolean().optional(),
});
export type PairedGate = z.output<typeof pairedGate>;

const secretOf = (id: string): string => `gate/${id}`;

export function readPairedGates(home: string): PairedGate[] {
  const { pairedGates: file } = filesIn(home);
  if (!existsSync(file)) return [];
  const { data } = pairedGate.array().safeParse(parseObject(readTextFile(file))?.gates);
  if (data) return data;
  throw new Refusal('invalid_file', `${file} is damaged. Remove it, and pair each gate again.`);
}

export class GateList {
  readonly #home: string;
  readonly #secrets: ClientSecrets;
  #gates?: PairedGate[];

  constructor(home: string, secrets: ClientSecrets) {
    this.#home = home;
    this.#secrets = secrets;
  }

  /** It throws while the file cannot be read, so that nothing is saved over it. */
  get gates(): PairedGate[] {
    return (this.#gates ??= readPairedGates(this.#home));
  }

  async credentials(id: string): Promise<Credentials> {
    const stored = await this.#secrets.get(secretOf(id));
    if (!stored)
      throw new Refusal(
        'no_key',
        "This computer's key for it was not found. Unlock the keychain, or else remove the gate and pair again.",
      );
    return JSON.parse(stored) as Credentials;
  }

  /** `address` is where this computer reaches the gate, if a tunnel makes that differ from the link's. */
  async pair(wanted: { link: string; address?: string; name?: string }): Promise<PairedGate> {
    const link = parseLink(wanted.link);
    const address = wanted.address?.trim() ? parseAddress(wanted.address, link.address) : link.address;
    const id = randomBytes(6).toString('hex');
    const others = this.gates;
    const credentials = { identity: await newTlsIdentity(), gatePin: link.pin };
    // The key is stored first, so that a locked keychain does not cost the founder the link.
    await this.#secrets.set(secretOf(id), JSON.stringify(credentials));
    try {
      const session = await openSession(address, credentials);
      const asking = ask(session, 'pair', { code: link.code, name: hostname() });
      const { deviceId, gateName } = pairingAnswer.parse(await asking.finally(() => session.destroy()));
      const gate = { id, name: nameAmong(others, wanted.name?.trim() || gateName), address, deviceId };
      this.#save([...this.gates, gate]);
      return gate;
    } catch (error) {
      await this.#secrets.delete(secretOf(id));
      throw error;
    }
  }

  edit(gate: PairedGate, wanted: { name: string; address: string }): void {
    const address = parseAddress(wanted.address, gate.address);
    const others = this.gates.filter((other) => other !== gate);
    this.update(gate, { address, name: nameAmong(others, wanted.name.trim() || gate.name) });
  }

  /** The change holds in memory even if it then cannot be saved. */
  update(gate: PairedGate, change: Partial<PairedGate>): void {
    Object.assign(gate, change);
    this.#save(this.gates);
  }

  async remove(gate: PairedGate): Promise<void> {
    this.#save(this.gates.filter((other) => other !== gate));
    await this.#secrets.delete(secretOf(gate.id));
  }

  #save(gates: PairedGate[]): void {
    replaceFile(filesIn(this.#home).pairedGates, `${JSON.stringify({ gates }, undefined, 2)}\n`);
    this.#gates = gates;
  }
}

/** A gate suggests its own name, and must not be able to pass for another. */
const nameAmong = (others: PairedGate[], wanted: string): string =>
  unusedName(clip(visible(wanted), LONGEST_GATE_NAME) || 'server', [
    OWN_GATE_NAME,
    ...others.map(({ name }) => name),
  ]);
