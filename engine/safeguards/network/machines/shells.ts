// Commands and sessions on other machines. What a command does there is not analysed, so each of them is a hazard.
import { UNKNOWN } from '../../../effects/effects.ts';
import { optionTable, readArguments, type Arguments } from '../../../effects/options.ts';
import { redactText } from '../../../text/redact.ts';
import { UNKNOWN_PART, type Hazard } from '../../plain-effect.ts';
import { hasInput } from '../call-scope.ts';
import { machineName, shownHost } from '../destination.ts';
import type { RemoteProgram } from './access.ts';

const SSH = optionTable('-BbcDEeFIiJLlmOoPpQRSWw= --ssh= --port= --server= --predict=');
const AUTOSSH = new Map([...SSH, ...optionTable('-M=')]);
const LONGEST_SHOWN = 60;

/** Options may follow the host too, up to the command. */
function readSsh(
  args: string[],
  table: typeof SSH,
): { target?: string; command: string; options: Arguments } {
  const [target, ...rest] = readArguments(args, table, true).operands;
  const words = readArguments(rest, table, true).operands;
  const options = readArguments(args.slice(0, args.length - words.length), table);
  return { target, command: words.join(' '), options };
}

const settingsOf = (options: Arguments, name: string): string[] =>
  options.values('-o').filter((setting) => setting.toLowerCase().startsWith(name));

/** Only a short command that is wholly known is named, so that only such a one can be allowed for good. */
function commandHazard(command: string, login: string, isFed: boolean): Hazard {
  const isPlain =
    command.length <= LONGEST_SHOWN && /^[^\0\n]+$/.test(command) && redactText(command) === command;
  const what = isPlain && !isFed ? command : undefined;
  return {
    kind: 'publishes',
    text: `Runs ${what ? `“${what}”` : 'commands'} on ${shownHost(login)}`,
    subject: `ssh ${login} ${what ?? UNKNOWN_PART}`,
  };
}

export const ssh: RemoteProgram = (run) => {
  const { target, command, options } = readSsh(run.argv.slice(1), run.program === 'autossh' ? AUTOSSH : SSH);
  if (target === undefined || options.has('-G', '-V', '-Q', '-O', '--help', '--version')) return undefined;
  const [host, user] = [
    machineName(target),
    options.values('-l').at(-1) ?? /^(?:ssh:\/\/)?([^@:]+)@/.exec(target)?.[1],
  ];
  const login = (user ? `${user}@${host}` : host).replaceAll(UNKNOWN, UNKNOWN_PART);
  const hazards: Hazard[] = [];
  const forwards = [...options.values('-R', '-w'), ...settingsOf(options, 'remoteforward')];
  if (forwards.length > 0) {
    const subject = `ssh ${login} -R ${forwards.join(' ').replaceAll(UNKNOWN, UNKNOWN_PART)}`;
    hazards.push({
      kind: 'publishes',
      text: `Opens a tunnel from ${shownHost(host)} into this machine`,
      subject,
    });
  }
  const isFed = hasInput(run);
  const isGiven = isFed || settingsOf(options, 'remotecommand').length > 0;
  // A code host's `git` user has no shell, and signing in as it only tests the key.
  const onlyTests =
    (user === 'git' || /^(?:github|gitlab)\.com$/.test(host)) &&
    /^(?:|info|git-upload-pack .*)$/.test(command);
  if (onlyTests || options.has('-N', '-W') || /^(?:true|exit(?: 0)?|:)$/.test(command))
    return { host, hazards };
  if (command || isGiven) hazards.push(commandHazard(command, login, isGiven));
  else
    hazards.push({ kind: 'publishes', text: `Opens a shell on ${shownHost(host)}`, subject: `ssh ${login}` });
  return { host, hazards, sends: true };
};
