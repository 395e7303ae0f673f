// A profile on another machine is judged by spelling, against the places where things usually are.
import type { Disk, Entry } from '../effects/disk.ts';
import { childOf, tidy } from '../effects/paths.ts';
import type { Layout } from './places.ts';

const HOME = '/home/~';
const ANY_HOME = /^\/(?:(?:home|Users)\/[^/]+|root)(?=\/|$)/;

export const REMOTE_LAYOUT: Layout = {
  dataFolder: `${HOME}/.local/share/countersign`,
  appFolder: '/opt/Countersign',
  hermesRoots: [`${HOME}/.hermes`],
  programFiles: [],
};

const IN_A_PROFILE = ['countersign/badge.json', 'plugins/countersign/__init__.py', 'config.yaml', '.env'];
const USUAL_FILES = [
  ...IN_A_PROFILE.flatMap((path) => [`${HOME}/.hermes/${path}`, `${HOME}/.hermes/profiles/other/${path}`]),
  `${HOME}/.claude/settings.json`,
  `${REMOTE_LAYOUT.dataFolder}/policy.yaml`,
];

const usual = (path: string): string => tidy(path).replace(ANY_HOME, HOME);

function list(folder: string): Entry[] {
  const start = childOf(usual(folder), '');
  const entries = USUAL_FILES.filter((path) => path.startsWith(start)).map((path): [string, Entry] => {
    const [name = '', ...below] = path.slice(start.length).split('/');
    return [name, { name, kind: below.length > 0 ? 'folder' : 'file' }];
  });
  return [...new Map(entries).values()];
}

export const REMOTE_DISK: Disk = {
  home: HOME,
  foldsCase: false,
  spell: (path) => path,
  list,
  locate(spelled) {
    const path = usual(spelled);
    return { path, kind: USUAL_FILES.includes(path) ? 'file' : list(path).length > 0 ? 'folder' : undefined };
  },
};
