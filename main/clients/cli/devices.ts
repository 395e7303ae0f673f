// `pair` and `devices`.
import { hostname, userInfo } from 'node:os';
import type { DeviceListing, Invitation } from '../../protocol/devices.ts';
import { addressText, isLoopback, parseLink } from '../../protocol/pairing.ts';
import { ago, visibleLines } from '../../protocol/text.ts';
import { startAdvice, withRunningGate } from './gate-in-terminal.ts';
import { columns, linesOr, show, type AddCommands, type JsonFlag, type LocalShell } from './shell.ts';
import { stopForCertain } from './stop-for-certain.ts';

export const LISTEN_OPTION = [
  '--listen <address>',
  'where the gate listens for paired computers, as HOST, HOST:PORT or :PORT (default: 127.0.0.1:8767)',
] as const;

/** What to do with a pairing link. */
export function pairingAdvice({ link }: Invitation): string[] {
  const { address } = parseLink(link);
  const tunnel = `ssh -N -o ServerAliveInterval=15 -L ${address.port}:${addressText(address)} ${userInfo().username}@${hostname()}`;
  return [
    'Paste that link into the tray app on your other computer: Setup, Other gates, Pair with a gate.',
    'It works once, within ten minutes.',
    ...(isLoopback(address.host)
      ? ['The gate listens on loopback, so first open a tunnel from that computer:', `  ${tunnel}`]
      : []),
  ];
}

function deviceLines({ devices, address, problem }: DeviceListing): string[] {
  const rows = devices.map(({ id, name, pairedAt, isConnected, kind }) => [
    id,
    name,
    `paired ${ago(Date.now() - pairedAt)}`,
    kind === 'phone' ? '' : isConnected ? 'connected' : 'not connected',
  ]);
  return [
    ...linesOr(
      columns(rows),
      'No device is paired. See `countersign pair` and `countersign telegram connect`.',
    ),
    ...(address ? [`The gate listens for computers on ${address}.`] : []),
    ...(problem ? [`Paired computers cannot reach the gate. ${problem}`] : []),
  ];
}

export const addDeviceCommands: AddCommands<LocalShell> = (parent, shell) => {
  parent
    .subcommand('pair', "ask the founder, on a card, for a one-time link for another computer's tray app")
    .option(...LISTEN_OPTION)
    .withJson()
    .action(async ({ listen, json }: JsonFlag & { listen?: string }) => {
      const invitation = await withRunningGate(shell, () => shell.invoke('devices.pair', { listen }));
      show(shell, { json }, invitation, () => [invitation.link]);
      console.error(visibleLines([...pairingAdvice(invitation), ...(await startAdvice(shell))].join('\n')));
    });

  const devices = parent.subcommand('devices', 'list and revoke paired computers and the phone');
  devices.command('list', { isDefault: true }).shows(() => shell.invoke('devices.list', {}), deviceLines);
  devices
    .subcommand('revoke <device>', 'cut off a device, by its id or its name')
    .says(async (device: string) => {
      const revoking = shell.invoke('devices.revoke', { device });
      const isChecked = await stopForCertain(shell, revoking, { kind: 'device', name: device });
      return isChecked ? 'The device is revoked.' : 'If a device has exactly that id or name, it is revoked.';
    });
};
