// Finds the `hermes` program, and tells which release it is without running it.
import fs from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { Refusal } from '../../../engine/errors.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import type { Environment } from '../../system/paths.ts';
import { homeOf, isProgram } from '../../system/program.ts';
import { hermesRoot } from './home.ts';

const IS_WINDOWS = process.platform === 'win32';
const NAMES = IS_WINDOWS ? ['hermes.exe', 'hermes.cmd'] : ['hermes'];
/** The one command in Hermes's `hermes.cmd`. */
const BATCH_LAUNCHER = /^"([^"]+)" -I -c "([^"]+)" %\*\s*$/m;

const installersEnvironment = (env: Environment): string => join(hermesRoot(env), 'hermes-agent/venv');

/** An app started at login has a short PATH, so the installer's usual places are searched too. */
export function hermesProgram(env: Environment): string | undefined {
  const folders = [
    ...(env.PATH ?? '').split(delimiter).filter(Boolean),
    join(homeOf(env), '.local/bin'),
    join(hermesRoot(env), 'bin'),
    join(installersEnvironment(env), IS_WINDOWS ? 'Scripts' : 'bin'),
    ...(process.platform === 'darwin' ? ['/opt/homebrew/bin', '/usr/local/bin'] : []),
  ];
  const candidates = folders.flatMap((folder) => NAMES.map((name) => join(folder, name)));
  return (env.HERMES_BIN ? [env.HERMES_BIN, ...candidates] : candidates).find(isProgram);
}

/** What to execute. A batch file is bypassed, because its shell would act on the text of a prompt. */
export function hermesCommand(env: Environment): [program: string, ...args: string[]] {
  const program = hermesProgram(env);
  if (!program)
    throw new Refusal('no_hermes', 'The `hermes` program was not found. Put it on PATH or set HERMES_BIN.');
  if (!/\.cmd$/i.test(program)) return [program];
  const [, python, code] = BATCH_LAUNCHER.exec(fs.readFileSync(program, 'utf8')) ?? [];
  if (python && code) return [python, '-I', '-c', code];
  throw new Refusal('no_hermes', `${program} is not Hermes's own launcher. Set HERMES_BIN to hermes.exe.`);
}

const namesIn = (folder: string): string[] => orUndefined(() => fs.readdirSync(folder)) ?? [];

/** Hermes's version in a Python environment, as in "0.19.0". */
function versionIn(environment: string): string | undefined {
  const libraries = namesIn(join(environment, 'lib')).map((name) => join('lib', name));
  return ['Lib', ...libraries]
    .flatMap((library) => namesIn(join(environment, library, 'site-packages')))
    .map((name) => /^hermes_agent-(.+)\.dist-info$/.exec(name)?.[1])
    .find(Boolean);
}

/** Later releases run one gateway for all profiles, and have connectors. Undefined if the files do not tell. */
export function hermesRelease(env: Environment): '0.19' | 'later' | undefined {
  const program = hermesProgram(env);
  const own = program && versionIn(dirname(dirname(fs.realpathSync(program))));
  // Later installers keep the packages in installs/, and may leave an old environment behind.
  if (!own && fs.existsSync(join(hermesRoot(env), 'installs'))) return 'later';
  const version = own ?? versionIn(installersEnvironment(env));
  if (!version) return undefined;
  return /^0\.1?\d\./.test(version) ? '0.19' : 'later';
}
