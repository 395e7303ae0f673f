import type { Device } from '../protocol/caller.ts';

/** The founder's devices that are connected now. */
export class Devices {
  readonly #connected = new Set<Device>();

  /** Returns the function that disconnects it. */
  connect(device: Device): () => void {
    const connection = { ...device };
    this.#connected.add(connection);
    return () => void this.#connected.delete(connection);
  }

  /** Whether a card that is raised now would be shown to the founder. */
  canAnswer(): boolean {
    return this.#connected.values().some(({ surfaces }) => surfaces.length > 0);
  }
}
