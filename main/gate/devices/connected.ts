import { mayApprove, type Device } from '../../protocol/caller.ts';

/** The founder's devices that are connected now. */
export class ConnectedDevices {
  readonly #connected = new Set<Device>();

  /** Returns the function that disconnects it. */
  connect(device: Device): () => void {
    const connection = { ...device };
    this.#connected.add(connection);
    return () => void this.#connected.delete(connection);
  }

  has(id: string): boolean {
    return this.#connected.values().some((device) => device.id === id);
  }

  /** Whether a card that is raised now would be shown where it can be approved. `command` is that of a request's card. */
  canAnswer(command?: string): boolean {
    return this.#connected
      .values()
      .some((device) => device.surfaces.length > 0 && mayApprove(device, command));
  }
}
