// Pairing a computer, and listing and revoking devices.
import { hostname } from 'node:os';
import { Refusal } from '../../../engine/errors.ts';
import { listOf } from '../../../engine/text/list.ts';
import { askingProfile } from '../../protocol/caller.ts';
import type { CommandName } from '../../protocol/client.ts';
import { addressText, linkText, parseAddress, USUAL_ADDRESS, type Address } from '../../protocol/pairing.ts';
import type { Environment } from '../../system/paths.ts';
import type { Handlers } from '../command.ts';
import type { Feature } from '../feature.ts';
import type { ConnectedDevices } from './connected.ts';
import type { DeviceListener } from './listener.ts';
import type { PairedDevices } from './paired.ts';

interface DevicesParts {
  env: Environment;
  devices: Pick<ConnectedDevices, 'has' | 'canAnswer'>;
  pairedDevices: PairedDevices;
  deviceListener: DeviceListener;
}

const EVERY_ADDRESS = ['0.0.0.0', '::'];

/** A link is given only to the command that waits for it, so its request is not kept for later as others are. */
export function requireDesk(devices: Pick<ConnectedDevices, 'canAnswer'>, command: CommandName): void {
  if (devices.canAnswer(command)) return;
  throw new Refusal(
    'needs_human',
    'Nobody is there to approve this: no tray app is connected, and the gate has no terminal. ' +
      'Stop the gate (`countersign service stop`), and run this command in a terminal, which will show the card.',
  );
}

export function devicesFeature({ env, devices, pairedDevices, deviceListener: listener }: DevicesParts) {
  const computers = (): string[] => pairedDevices.list('computer').map(({ name }) => name);
  const addressInUse = (): Address | undefined =>
    computers().length > 0 ? listener.chosenAddress : undefined;

  function addressFor(listen: string | undefined): Address {
    // A gate that takes any free port for its agents does so for its devices too.
    const usual = addressInUse() ?? { ...USUAL_ADDRESS, ...(env.COUNTERSIGN_PORT === '0' && { port: 0 }) };
    return listen === undefined ? usual : parseAddress(listen, usual);
  }

  return {
    commands: {
      'devices.list': (_, caller) => ({
        devices: pairedDevices.list().map(({ key, ...device }) => ({
          ...device,
          isConnected: devices.has(device.id),
          isAsking: caller.kind === 'founder' && caller.device.id === device.id,
        })),
        address: listener.address && addressText(listener.address),
        problem: listener.problem,
      }),
      'devices.pair': {
        describe({ listen }) {
          const [wanted, present] = [addressFor(listen), addressInUse()];
          requireDesk(devices, 'devices.pair');
          const isMoving = present && addressText(present) !== addressText(wanted);
          return {
            title: 'Pair another computer',
            lines: [
              `The gate will listen for it on ${wanted.port ? addressText(wanted) : wanted.host}.`,
              ...(isMoving
                ? [`It stops listening on ${addressText(present)}, which ${listOf(computers())} used.`]
                : []),
            ],
            warnings: [
              'Whoever asked gets a link that lets one computer approve, resume and change anything here. Approve only if you have just asked for it yourself.',
            ],
          };
        },
        async run({ listen }) {
          const { address, expiresAt, ...secrets } = await listener.invite(addressFor(listen));
          const host = EVERY_ADDRESS.includes(address.host) ? hostname() : address.host;
          return { link: linkText({ address: { host, port: address.port }, ...secrets }), expiresAt };
        },
      },
      'devices.revoke': ({ device }) => void pairedDevices.revoke(device),
    } satisfies Handlers,
    gaps: (caller) =>
      listener.problem && !askingProfile(caller)
        ? [`Paired computers cannot reach this gate. ${listener.problem}`]
        : [],
  } satisfies Feature;
}
