// The registries of the package programs that a call runs, as the user has set them.
import { parse } from 'yaml';
import { z } from 'zod';
import type { Disk } from '../effects/disk.ts';
import type { Variables } from '../effects/effects.ts';
import { isWithin, realPath } from '../effects/paths.ts';
import { compileGlob } from '../policy/glob.ts';
import { isCredentialFile } from '../safeguards/files/credential-paths.ts';
import { Survey } from '../safeguards/files/survey.ts';
import { spellingsOf } from '../safeguards/programs/tables.ts';
import { tableOf } from '../table.ts';
import { readTarget, type Target } from './addresses.ts';
import { workplaceOf, type ConfinedCall } from './confinement.ts';

const words = z
  .string()
  .default('')
  .transform((text) => text.match(/\S+/g) ?? []);
const names = words.transform((list) => list.map((name) => compileGlob(name.toLowerCase())));
const entrySchema = z.strictObject({
  default: words,
  replace: names,
  add: names,
  files: words,
  passed_as: z.string().optional(),
});

type Entry = z.output<typeof entrySchema>;
export type RegistryTable = ReadonlyMap<string, Entry>;

/** `text` is that of policies/registries.yaml. */
export const readRegistryTable = (text: string): RegistryTable =>
  tableOf(z.record(z.string(), entrySchema).parse(parse(text)));

interface Setting {
  key: string;
  /** Without any user name and password. */
  addresses: string[];
  /** It stands in a file that the sandbox hides. */
  isHidden?: boolean;
}

const addressesIn = (text: string): string[] =>
  (text.match(/https?:\/\/[^\s"',|]+/g) ?? []).map((address) => address.replace(/\/\/[^/]*@/, '//'));

/** INI, TOML and YAML all start a line with a key, whose value may go on over indented lines and list items. */
function settingsIn(text: string): Setting[] {
  const settings: Setting[] = [];
  for (const line of text.split('\n')) {
    if (/^\s*[#;]/.test(line)) continue;
    const [, key, value = line] =
      /^\s*["':]?(?!https?:)([@\w][^\s="']*?)["']?(?:\s*=|:\s|:$|\s)(.*)/.exec(line) ?? [];
    if (key) settings.push({ key, addresses: [] });
    settings.at(-1)?.addresses.push(...addressesIn(value));
  }
  return settings;
}

function pathsOf({ files }: Entry, variables: Variables, disk: Disk): string[] {
  const known: Variables = { XDG_CONFIG_HOME: `${disk.home}/.config`, ...variables };
  return files.flatMap((written) => {
    const [start = '', ...rest] = written.split('/');
    const folder = start === '~' ? disk.home : start && known[start.slice(1)];
    const path = folder === undefined ? '' : [folder, ...rest].join('/');
    return path.startsWith('/') ? realPath(path, disk) : [];
  });
}

type Command = Pick<ConfinedCall, 'machine' | 'mandate' | 'report'>;

function userSettings(entry: Entry, confined: Command, variables: Variables): Setting[] {
  const { disk } = confined.machine;
  const workplace = workplaceOf(confined);
  const inFiles = pathsOf(entry, variables, disk).flatMap((path) => {
    const text = workplace !== undefined && isWithin(path, workplace) ? undefined : disk.read(path);
    if (text === undefined) return [];
    const isHidden = isCredentialFile(path, disk, new Survey(disk));
    return settingsIn(text).map((setting) => ({ ...setting, isHidden }));
  });
  const inShell = Object.entries(variables).map(([key, value]) => ({ key, addresses: addressesIn(value) }));
  return [...inShell, ...inFiles].filter(({ addresses }) => addresses.length > 0);
}

function entriesRun(table: RegistryTable, { report }: Command): Set<Entry> {
  const programs = report.effects.flatMap((effect) =>
    effect.does === 'run' ? spellingsOf(effect.program) : [],
  );
  return new Set(programs.flatMap((program) => table.get(program) ?? []));
}

function targetOf(address: string): Target | undefined {
  const url = URL.parse(address);
  return url ? readTarget(url.host, url.protocol === 'https:' ? 443 : 80) : undefined;
}

/** `hostVariables` are those of the agent's own shell, which no confined command can change. */
export function registriesOf(
  table: RegistryTable,
  confined: Command,
  hostVariables: Variables,
): { targets: Target[]; variables: Variables } {
  const addresses: string[] = [];
  const variables: Variables = {};
  const setAlready = new Set(Object.keys(hostVariables).map((name) => name.toUpperCase()));
  for (const entry of entriesRun(table, confined)) {
    const settings = userSettings(entry, confined, hostVariables);
    const [replacing = [], adding = []] = [entry.replace, entry.add].map((keys) =>
      settings.filter(({ key }) => keys.some((matches) => matches(key.toLowerCase()))),
    );
    if (replacing.length === 0) addresses.push(...entry.default);
    for (const setting of [...replacing, ...adding]) {
      addresses.push(...setting.addresses);
      const name = `${entry.passed_as}${setting.key.toUpperCase().replaceAll('-', '_')}`;
      if (entry.passed_as && setting.isHidden && !setAlready.has(name))
        variables[name] ??= setting.addresses.join(' ');
    }
  }
  return { targets: addresses.flatMap((address) => targetOf(address) ?? []), variables };
}
