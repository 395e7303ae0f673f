// A paired computer with no desktop: the tray's own way of pairing and connecting, against a real gate's port.
import { expect, onTestFinished } from 'vitest';
import { GateList } from '../../main/clients/remote/gate-list.ts';
import { RemoteGate } from '../../main/clients/remote/remote-gate.ts';
import { memoryKeychain } from '../../main/local-gate.ts';
import { scratch } from './scratch.ts';

export async function pairLaptop(link: string, address?: string) {
  const list = new GateList(scratch(), memoryKeychain());
  const paired = await list.pair({ link, address });
  const credentials = await list.credentials(paired.id);
  const gate = new RemoteGate({
    address: () => paired.address,
    credentials: async () => credentials,
    onChange() {},
  });
  onTestFinished(() => gate.disconnect());
  const events = [];
  gate.subscribe((event) => events.push(event));
  const connected = () => expect.poll(() => gate.problem).toBeUndefined();
  await connected();
  return { gate, paired, credentials, events, connected };
}
