// The entry of both the tray app and the command line, under Electron or plain Node.
import { Socket } from 'node:net';
import { canOpenWindows } from './clients/desktop/display.ts';
import type { Launcher } from './clients/launcher.ts';
import { dataFolder } from './system/paths.ts';

const isElectronApp = process.type === 'browser';
const CHROMIUM_SWITCH =
  /^--(?:no-sandbox|disable-gpu|inspect|remote-debugging|ozone-platform|password-store)/;
/** Windows adds the first when a click on a notification starts the app, and macOS the second at a first start. */
const SYSTEM_SWITCH = /^(?:[-/]Embedding|-psn_\d+_\d+)$/i;

// Loaded only when needed, because a hook starts this file for every tool call.
const localGate = () => import('./local-gate.ts');
const launcher: Launcher = {
  openGate: async (env) => (await localGate()).openService({ env }),
  openDemoGate: async (env) => (await localGate()).openDemoGate(env),
  openStore: async (env, command) => (await localGate()).openStore(env, command),
  openWithoutStore: async (env) => (await localGate()).openWithoutStore(env),
  initialise: async (env, setup) => (await localGate()).initialise(env, setup),
  localHermes: async (env) => (await import('./hosts/hermes/local.ts')).localHermes(env),
  // Apart from the rest, so that a halt works even when the store's module cannot be loaded.
  async leaveStop(env, target, reason) {
    const { leaveStopFile } = await import('./gate/halt/stop-files.ts');
    leaveStopFile(dataFolder(env), target, { reason, at: Date.now() });
  },
};

function commandLine(): string[] {
  if (!isElectronApp) return process.argv.slice(2);
  // Unless it is packaged, Electron is also given the app's folder.
  return process.argv
    .filter((word) => !CHROMIUM_SWITCH.test(word) && !SYSTEM_SWITCH.test(word))
    .slice(process.defaultApp ? 2 : 1);
}

/** bin/countersign.js holds the other end of this pipe. */
function endWithLauncher(): void {
  const descriptor = Number(process.env.COUNTERSIGN_LIFELINE);
  // Neither is meant for the programs that the app starts.
  delete process.env.COUNTERSIGN_LIFELINE;
  delete process.env.ELECTRON_RUN_AS_NODE;
  // On Windows, Node puts what it starts in a job that ends with it, so no pipe is needed.
  if (!descriptor || process.platform === 'win32') return;
  const die = (): void => void process.kill(process.pid, 'SIGKILL');
  new Socket({ fd: descriptor }).on('close', die).on('error', die).resume().unref();
}

async function runInTerminal(argv: string[]): Promise<void> {
  // `audit | head` closes the pipe early. A gate whose log reader has gone keeps running.
  process.stdout.on('error', () => argv[0] === 'serve' || process.exit(0));
  process.stderr.on('error', () => undefined);
  const [{ localShell }, { runCommandLine }] = await Promise.all([
    import('./clients/cli/local-shell.ts'),
    import('./clients/cli/program.ts'),
  ]);
  const shell = localShell(process.env, launcher);
  const exitCode = await runCommandLine(argv, shell, (text) => console.error(text));
  await shell.close();
  if (isElectronApp && (await import('./clients/desktop/app.ts')).isDesktopStarted()) return;
  await new Promise((resolve) => process.stdout.write('', resolve));
  process.exit(exitCode);
}

endWithLauncher();
const argv = commandLine();
if (argv.some((word) => word !== '--hidden')) {
  await runInTerminal(argv);
} else if (canOpenWindows()) {
  (await import('./clients/desktop/app.ts')).startDesktop({
    hidden: argv.length > 0,
    openGate: () => launcher.openGate(process.env),
  });
} else {
  console.log('There is no display, so Countersign runs without its tray, as `countersign serve`.');
  await runInTerminal(['serve']);
}
