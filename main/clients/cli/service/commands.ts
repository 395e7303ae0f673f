// `service`: has the system keep `serve` running.
import { Option } from 'commander';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../../../protocol/errors.ts';
import { parseAddress, USUAL_ADDRESS } from '../../../protocol/pairing.ts';
import { describeSecretStore } from '../../../protocol/secrets.ts';
import { SECOND } from '../../../protocol/text.ts';
import { PRIVATE, replaceFile } from '../../../system/files.ts';
import { launchOf, type LaunchCommand } from '../../../system/launch.ts';
import { dataFolder, type Environment } from '../../../system/paths.ts';
import { LISTEN_OPTION } from '../devices.ts';
import { announcedUrl } from '../endpoint-client.ts';
import type { AddCommands, LocalShell } from '../shell.ts';
import { hasTerminal } from '../standard-input.ts';
import { askForFirstSteps, putStarterPolicyInForce, type FirstDevice } from './first-steps.ts';
import { launchd } from './launchd.ts';
import type { ServiceManager } from './manager.ts';
import { systemd } from './systemd.ts';

const START_PATIENCE = 30 * SECOND;
/** A service gets none of a shell's variables, and these say where things are. Keys are never written to its file. */
const PASSED_ON = [
  'PATH',
  'HERMES_HOME',
  'HERMES_BIN',
  'CLAUDE_CONFIG_DIR',
  'CODEX_HOME',
  'GEMINI_CLI_HOME',
  'XDG_CONFIG_HOME',
  'COUNTERSIGN_PORT',
  'COUNTERSIGN_TELEGRAM_URL',
  'ARCADE_BASE_URL',
];
const HOW_TO_PAIR =
  'In a terminal, run `countersign service stop`, then `countersign pair` or `countersign telegram connect`, then `countersign service start`.';
const AGENTS_BLOCKED = 'Governed agents are blocked until a gate runs.';

function managerFor(env: Environment): ServiceManager {
  if (process.platform === 'win32')
    throw new Refusal(
      'service_failed',
      'There is no service on Windows. Start the tray app at login instead.',
    );
  const manager = process.platform === 'darwin' ? launchd(env) : systemd(env);
  if (!existsSync(manager.file) || manager.isFor(readFileSync(manager.file, 'utf8'), dataFolder(env)))
    return manager;
  throw new Refusal(
    'taken',
    `${manager.file} runs a gate on another data folder, and a user has only one such service.`,
  );
}

function installedManager(env: Environment): ServiceManager {
  const manager = managerFor(env);
  if (existsSync(manager.file)) return manager;
  throw new Refusal('not_installed', 'The service is not installed. Run `countersign service install`.');
}

function serveCommand(env: Environment): LaunchCommand {
  const launch = launchOf(dataFolder(env), 'serve');
  const passed = PASSED_ON.flatMap((name) => (env[name] ? [[name, env[name]]] : []));
  return { ...launch, env: { ...Object.fromEntries(passed), ...launch.env } };
}

/** It leaves the data folder free, for a gate that is about to start. */
async function runningUrl(shell: LocalShell): Promise<string | undefined> {
  if (!announcedUrl(dataFolder(shell.env))) return undefined;
  return (await shell.invoke('status', {}).finally(shell.close)).url;
}

async function requireNoOtherGate(shell: LocalShell, manager: ServiceManager): Promise<void> {
  if ((await runningUrl(shell)) && !(await manager.isActive()))
    throw new Refusal(
      'already_running',
      'Countersign is already running on this data folder, in the tray or in a terminal. Quit it first.',
    );
}

/** It succeeds only once the gate has answered. */
async function start(shell: LocalShell, manager: ServiceManager): Promise<string> {
  await shell.close();
  await manager.start();
  for (const deadline = Date.now() + START_PATIENCE; Date.now() < deadline; await sleep(100)) {
    const url = await runningUrl(shell);
    if (url) return `Countersign is running as a service, at ${url}.`;
  }
  throw new Refusal(
    'service_failed',
    `The service is installed, but its gate has not answered. See ${manager.log}.`,
  );
}

async function install(shell: LocalShell, firstDevice: FirstDevice): Promise<string> {
  const { env } = shell;
  const manager = managerFor(env);
  // A mistake in the address is named before anything is changed.
  if (firstDevice.listen !== undefined) parseAddress(firstDevice.listen, USUAL_ADDRESS);
  await manager.check();
  await requireNoOtherGate(shell, manager);
  const isStopped = !(await runningUrl(shell));
  if (isStopped) await putStarterPolicyInForce(shell);
  const hasDevice = (await shell.invoke('devices.list', {})).devices.length > 0;
  const wantsDevice = !hasDevice || Boolean(firstDevice.listen ?? firstDevice.telegram);
  const invitation =
    wantsDevice && isStopped && hasTerminal() ? await askForFirstSteps(shell, firstDevice) : [];

  const launch = serveCommand(env);
  replaceFile(manager.file, manager.fileText(launch), PRIVATE);
  const lines = [
    await start(shell, manager),
    ...(await manager.outlastLogout()),
    ...(launch.env.ELECTRON_RUN_AS_NODE
      ? [
          "It runs on Electron's copy of Node, because this Node is too old. With Node 22.14 or later it needs no Electron.",
        ]
      : []),
    describeSecretStore((await shell.invoke('secrets.store', {})).store),
    ...(env.ARCADE_API_KEY
      ? ['ARCADE_API_KEY is not passed to the service. Enter the key in Setup, from a paired computer.']
      : []),
  ];
  if (invitation.length > 0) lines.push('', ...invitation);
  else if (wantsDevice)
    lines.push(
      `No ${hasDevice ? 'further device was paired' : 'device is paired, so a call that needs a card is denied'}. ${HOW_TO_PAIR}`,
    );
  return lines.join('\n');
}

async function status(shell: LocalShell) {
  const manager = managerFor(shell.env);
  const installed = existsSync(manager.file);
  const url = installed && (await manager.isActive()) ? await runningUrl(shell) : undefined;
  const secrets = url ? (await shell.invoke('secrets.store', {})).store : undefined;
  return { installed, running: url !== undefined, url, secrets, file: manager.file, log: manager.log };
}

function describeStatus({
  installed,
  url,
  secrets,
  file,
  log,
}: Awaited<ReturnType<typeof status>>): string[] {
  if (!installed) return ['The service is not installed.'];
  const state = url
    ? [`The service is running, at ${url}.`, describeSecretStore(secrets)]
    : ['The service is installed, but its gate is not running.'];
  return [...state, `It is described in ${file}. For its output, see ${log}.`];
}

export const addServiceCommands: AddCommands<LocalShell> = (parent, shell) => {
  const service = parent.subcommand(
    'service',
    'keep the gate running with no desktop, under systemd or launchd',
  );
  service.command('status', { isDefault: true }).shows(
    () => status(shell),
    describeStatus,
    ({ running }) => !running,
  );
  service
    .subcommand(
      'install',
      'install and start it; on a new server, also govern Hermes and pair a first device',
    )
    .option(...LISTEN_OPTION)
    .addOption(
      new Option('--telegram', 'pair a phone as the first device, and not a computer').conflicts('listen'),
    )
    .says((options: FirstDevice) => install(shell, options));
  service.subcommand('start', 'start or restart it').says(async () => {
    const manager = installedManager(shell.env);
    await requireNoOtherGate(shell, manager);
    return start(shell, manager);
  });
  service.subcommand('stop', 'stop it, until `service start` or the next boot').says(async () => {
    await installedManager(shell.env).stop();
    return `The service is stopped. ${AGENTS_BLOCKED}`;
  });
  service.subcommand('uninstall', 'stop and remove it; the data folder stays').says(async () => {
    const manager = installedManager(shell.env);
    await manager.disable();
    rmSync(manager.file);
    return `The service is removed. ${AGENTS_BLOCKED}`;
  });
};
