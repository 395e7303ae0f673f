import { buffer } from 'node:stream/consumers';
import { isObject, parseObject, type ToolListing } from '../../protocol/call.ts';
import { messageOf, Refusal } from '../../protocol/errors.ts';
import type { HermesStatus, ProfileCoverage } from '../../protocol/hermes.ts';
import { decodeText, SECOND, visible } from '../../protocol/text.ts';
import { readTextFile } from '../../system/files.ts';
import type { LocalHermes } from '../launcher.ts';
import { EndpointClient } from './endpoint-client.ts';
import { columns, indented, repeatable, type AddCommands, type LocalShell } from './shell.ts';
import { standardInput } from './standard-input.ts';
import { gapLines } from './status.ts';

type Checked = ProfileCoverage & { ok: boolean };

interface Options {
  profile?: string[];
  badges?: string;
  url?: string;
}

const CHECKS_AT_ONCE = 4;
const LOOPBACK = ['127.0.0.1', 'localhost', '[::1]'];

const PROFILE_OPTION = ['--profile <name>', 'only this profile; repeat it for more', repeatable] as const;

/** `doctor` has seen a Hermes load the plugin, so a profile that passed it is more than ready. */
function rowOf({ name, state, cause, processes, ok }: ProfileCoverage & { ok?: boolean }): string[] {
  if (state !== 'governed' || ok)
    return [name, state === 'needs_restart' ? 'needs a restart' : state, cause ?? ''];
  if (processes.length === 0)
    return [name, 'ready', cause ?? 'the next Hermes to start will load the plugin'];
  return [name, state, cause ?? `loaded by ${processes.map(({ pid }) => `process ${pid}`).join(', ')}`];
}

function describe({ root, profiles, gaps }: HermesStatus): string[] {
  if (profiles.length === 0) return [`No Hermes was found in ${root}. Run Hermes once, or set HERMES_HOME.`];
  return [
    `Hermes in ${root}`,
    ...indented(columns(profiles.map((profile) => rowOf(profile).map(visible)))),
    ...gapLines(gaps),
    ...(profiles.some(({ installHelps, state }) => installHelps && state !== 'elsewhere')
      ? ['', 'Run `countersign hermes install` to install, repair or update the plugin.']
      : []),
    ...(profiles.some(({ restartHelps }) => restartHelps)
      ? ['', 'Run `countersign hermes restart` to make the gateway load the plugin.']
      : []),
  ];
}

/** The badges that the user already holds, by profile, if they gave any. */
async function heldBadges(shell: LocalShell, options: Options): Promise<Record<string, string> | undefined> {
  const { profile: names, badges: file } = options;
  if (file === undefined) {
    const badge = shell.env.COUNTERSIGN_BADGE?.trim();
    if (!badge) return undefined;
    if (names && names.length > 1) throw new Refusal('usage', 'COUNTERSIGN_BADGE is good for one --profile.');
    return { [names?.[0] ?? 'default']: badge };
  }
  const text = file === '-' ? decodeText(await buffer(standardInput())) : readTextFile(file);
  const held = parseObject(text)?.badges;
  if (!isObject(held) || Object.keys(held).length === 0) {
    throw new Refusal('usage', '--badges needs what `init` prints: {"badges": {"NAME": "BADGE"}}.');
  }
  return Object.fromEntries(
    (names ?? Object.keys(held)).map((name) => {
      const badge = held[name];
      if (typeof badge !== 'string') throw new Refusal('usage', `--badges holds no badge for ${name}.`);
      return [name, badge];
    }),
  );
}

function tunnelOrigin(address: string): string {
  const url = URL.parse(address);
  if (url?.protocol === 'http:' && LOOPBACK.includes(url.hostname)) return url.origin;
  throw new Refusal('usage', "--url must be this machine's end of a tunnel, like http://127.0.0.1:8766.");
}

async function install(shell: LocalShell, options: Options): Promise<string> {
  const badges = await heldBadges(shell, options);
  if (options.url === undefined) {
    const installing = badges
      ? shell.invoke('hermes.installWithBadges', { badges })
      : shell.invoke('hermes.install', { profiles: options.profile });
    return (await installing).message;
  }
  if (!badges) throw new Refusal('usage', '--url needs a badge, in COUNTERSIGN_BADGE or --badges.');
  // On a server no gate runs to take a command, because the app is at the far end of an SSH tunnel.
  const [url, hermes] = [tunnelOrigin(options.url), await shell.launcher.localHermes(shell.env)];
  for (const [name, badge] of Object.entries(badges)) {
    const app = new EndpointClient(url, badge, 'tunnel');
    await hermes.install(name, badge, url, async () => {
      const signal = AbortSignal.timeout(10 * SECOND);
      return (await app.send<{ tools: ToolListing[] }>('GET', '/v1/tools', undefined, signal)).tools;
    });
  }
  return `Installed in ${Object.keys(badges).join(', ')}. Restart any Hermes that is running, then run \`countersign hermes doctor\`.`;
}

/** Only Hermes itself can show that it loads the plugin and that the badge gets an answer. */
async function check(hermes: LocalHermes, profile: ProfileCoverage): Promise<Checked> {
  const isStale = profile.processes.some(({ plugin }) => plugin !== 'current');
  if (isStale || !['governed', 'elsewhere'].includes(profile.state)) return { ...profile, ok: false };
  try {
    await hermes.askForStatus(profile.name);
    return { ...profile, ok: true, cause: profile.cause ?? 'Hermes loads the plugin and reaches the app' };
  } catch (error) {
    const isBlocked = !(error instanceof Refusal && error.code === 'no_hermes');
    return { ...profile, ok: false, state: isBlocked ? 'blocked' : profile.state, cause: messageOf(error) };
  }
}

async function doctor(shell: LocalShell, options: Options): Promise<HermesStatus & { ok: boolean }> {
  const hermes = await shell.launcher.localHermes(shell.env);
  const status = await shell.invoke('hermes.status', {});
  for (const name of options.profile ?? []) hermes.requireProfile(status.root, name);
  const wanted = status.profiles.filter(({ name }) => options.profile?.includes(name) ?? true);
  const profiles: Checked[] = [];
  while (profiles.length < wanted.length) {
    const batch = wanted.slice(profiles.length, profiles.length + CHECKS_AT_ONCE);
    profiles.push(...(await Promise.all(batch.map((profile) => check(hermes, profile)))));
  }
  return { ...status, profiles, ok: profiles.length > 0 && profiles.every(({ ok }) => ok) };
}

export const addHermesCommands: AddCommands = (parent, shell) => {
  if (!shell.local) return;
  const hermes = parent.subcommand('hermes', "manage the plugin in Hermes's profiles");
  hermes
    .subcommand('status', 'show which profiles are governed, and what is not covered')
    .shows(() => shell.invoke('hermes.status', {}), describe);
  hermes
    .subcommand('install', 'install, repair or update the plugin; issuing a badge needs a card')
    .option(...PROFILE_OPTION)
    .option('--badges <file>', 'use the badges that `init` printed (- for standard input), with no card')
    .option('--url <url>', 'on a server: its end of an SSH tunnel to the app')
    .says((options: Options) => install(shell, options));
  hermes
    .subcommand('restart', 'reload or restart each gateway that has yet to load the plugin')
    .option(...PROFILE_OPTION)
    .action(async ({ profile: profiles }: Options) => {
      const { message, ok } = await shell.invoke('hermes.restart', { profiles });
      shell.print(message);
      if (!ok) shell.exitCode = 1;
    });
  hermes
    .subcommand('uninstall', 'remove the plugin and put the settings back; needs a card')
    .option(...PROFILE_OPTION)
    .says(
      async ({ profile: profiles }: Options) =>
        (await shell.invoke('hermes.uninstall', { profiles })).message,
    );
  hermes
    .subcommand('doctor', 'start Hermes in each profile, and check that it reaches the app')
    .option(...PROFILE_OPTION)
    .shows(
      (options: Options) => doctor(shell, options),
      describe,
      ({ ok }) => !ok,
    );
};
