// What the programs of a confined job may touch. These rules allow nothing to the agent's own calls.
import { isWithin } from '../effects/paths.ts';
import { folderOf, PathRules, placeOfRule, type PathBase } from './path-rules.ts';

/** The rules of `program_writes`. Credentials, guarded places and what tools obey are kept back by the sandbox itself. */
export class ProgramPaths {
  /** Each rule in the form of `placeOf`. */
  readonly places: string[];
  private readonly files: PathRules;
  private readonly trees: PathRules;

  constructor(texts: string[], base: PathBase) {
    this.places = texts.map((text) => placeOfRule(text, base));
    this.files = new PathRules(texts, base, true);
    const folders = this.places.filter((place) => place.endsWith('/**')).map((place) => folderOf(place));
    const isBroad = (folder: string): boolean =>
      folder.endsWith('**') || [base.home, base.workdir].some((path) => isWithin(path, folder));
    this.trees = new PathRules(
      folders.filter((folder) => !isBroad(folder)),
      base,
      true,
    );
  }

  /** Whether the place lies in a folder that is given whole. Programs keep hidden files there, such as `node_modules/.bin`. */
  coversTree(place: string): boolean {
    if (this.trees.isEmpty) return false;
    for (let folder = place; folder !== '.' && folder !== '/'; folder = folderOf(folder))
      if (this.trees.covers(folder)) return true;
    return false;
  }

  covers(place: string): boolean {
    return this.coversTree(place) || this.files.covers(place);
  }

  /** Whether a folder is on the way to something that a rule names. */
  leadsThrough(place: string): boolean {
    return this.files.leadsThrough(place);
  }
}

/** A rule of `program_hosts`. An IPv6 address keeps its brackets. */
export interface ProgramHost {
  host: string;
  /** Absent for the web's two ports. */
  port?: number;
}

const WEB_PORTS = [80, 443];
const PROGRAM_HOST = /^((?:\*\.)?[\w-]+(?:\.[\w-]+)*|\[[\da-f:.]+\])\.?(?::([1-9]\d{0,4}))?$/;

export function readProgramHost(text: string): ProgramHost | undefined {
  const [, host, port] = PROGRAM_HOST.exec(text.toLowerCase()) ?? [];
  if (host === undefined || Number(port) > 65_535) return undefined;
  return port === undefined ? { host } : { host, port: Number(port) };
}

export function programHostText(host: string, port: number): string {
  return WEB_PORTS.includes(port) ? host : `${host}:${port}`;
}

/** `host` is in lower case. */
export function coversConnection(rule: ProgramHost, host: string, port: number): boolean {
  const isHost = rule.host.startsWith('*.') ? host.endsWith(rule.host.slice(1)) : rule.host === host;
  return isHost && (rule.port === undefined ? WEB_PORTS.includes(port) : rule.port === port);
}
