// Looks paths up in lists of well-known places.
import type { Disk } from '../../effects/disk.ts';
import { foldName, isWithin } from '../../effects/paths.ts';

interface Node<Value> {
  value?: Value;
  path: string;
  children: Map<string, Node<Value>>;
}

interface Found<Value> {
  value: Value;
  /** How many names the path has below the listed place. */
  depth: number;
}

const ANY_HOME = /^(?:(?:\/mnt)?\/[a-z](?=\/users\/))?\/(?:(?:home|users|var\/home)\/[^/]+|root)(?=\/|$)/;
/** On macOS, /etc, /tmp and /var are links into /private. */
const PRIVATE = /^\/private(?=\/)/;

/** The names along a path, in lower case. The first is `~` in anybody's home folder, and empty elsewhere. */
function namesAlong(path: string, { home }: Disk): string[] {
  const general =
    home !== '/' && isWithin(path, home)
      ? foldName(`~${path.slice(home.length)}`)
      : foldName(path).replace(PRIVATE, '').replace(ANY_HOME, '~');
  return general === '/' ? [''] : general.split('/');
}

/** The items of a list that is written with commas or line breaks between them. */
export const itemsOf = (list: string): string[] => list.trim().split(/\s*[,\n]\s*/);

export class PathTable<Value> {
  readonly #root: Node<Value> = { path: '', children: new Map() };

  /** Each row gives a value to a list of places, in which `*` stands for any one name. */
  constructor(rows: [value: Value, places: string][]) {
    for (const [value, places] of rows) {
      for (const path of itemsOf(places)) {
        let node = this.#root;
        for (const name of path === '/' ? [''] : foldName(path).split('/')) {
          const child = node.children.get(name) ?? { path, children: new Map() };
          node.children.set(name, child);
          node = child;
        }
        Object.assign(node, { value, path });
      }
    }
  }

  /** The deepest listed place that the path is, or lies under. */
  find(path: string, disk: Disk): Found<Value> | undefined {
    const names = namesAlong(path, disk);
    let found: Found<Value> | undefined;
    let nodes = [this.#root];
    for (let index = 0; index < names.length && nodes.length > 0; index++) {
      nodes = nodes.flatMap(({ children }) =>
        [children.get('*'), children.get(names[index] ?? '')].filter((node) => node !== undefined),
      );
      const value = nodes.findLast((node) => node.value !== undefined)?.value;
      if (value !== undefined) found = { value, depth: names.length - index - 1 };
    }
    return found;
  }
}
