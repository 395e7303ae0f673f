// Expands the variables of a makefile into the text that a shell would get.
import { UNKNOWN, type Variables } from '../../effects/effects.ts';
import type { Sources } from './lead.ts';

const DEEPEST = 16;
const BUILT_IN: Variables = {
  MAKE: 'make',
  RM: 'rm -f',
  CC: 'cc',
  CXX: 'c++',
  AR: 'ar',
  SHELL: 'sh',
  MAKEFLAGS: '',
};
const OPEN = '({';
const CLOSE = ')}';

/** Where `stop` first stands in `text` outside any reference, from `start` on. The text's length if it does not. */
export function indexOutside(text: string, stop: string, start = 0): number {
  let depth = 0;
  for (let index = start; index < text.length; index++) {
    const character = text.charAt(index);
    if (depth === 0 && stop.includes(character)) return index;
    if (OPEN.includes(character)) depth++;
    else if (CLOSE.includes(character) && depth > 0) depth--;
  }
  return text.length;
}

export function splitAtCommas(text: string): string[] {
  const parts: string[] = [];
  for (let start = 0; start <= text.length;) {
    const end = indexOutside(text, ',', start);
    parts.push(text.slice(start, end));
    start = end + 1;
  }
  return parts;
}

export class MakeVariables {
  private readonly values: Map<string, string>;
  /** Those on the command line, which the makefile cannot change. */
  private readonly fixed: Variables;
  private readonly sources: Sources;
  private depth = 0;

  constructor(environment: Variables, fixed: Variables, sources: Sources) {
    this.values = new Map(Object.entries({ ...BUILT_IN, ...environment, ...fixed }));
    this.fixed = fixed;
    this.sources = sources;
  }

  has(name: string): boolean {
    return this.values.has(name);
  }

  assign(name: string, operator: string, text: string): void {
    const before = this.values.get(name);
    if (Object.hasOwn(this.fixed, name) || (operator === '?=' && before !== undefined)) return;
    if (operator === '!=') this.values.set(name, `$(shell ${text})`);
    else if (operator.includes(':')) this.values.set(name, this.expand(text).replaceAll('$', '$$$$'));
    else this.values.set(name, operator === '+=' && before ? `${before} ${text}` : text);
  }

  /** `local` holds the automatic variables of a recipe, or the arguments of a `call`. */
  expand(text: string, local: Variables = {}): string {
    if (this.depth > DEEPEST) return UNKNOWN;
    this.depth++;
    let result = '';
    let done = 0;
    for (let at = text.indexOf('$'); at >= 0; at = text.indexOf('$', done)) {
      const next = text.charAt(at + 1);
      const end = next !== '' && OPEN.includes(next) ? indexOutside(text, CLOSE, at + 2) : at + 1;
      const value = next === '$' ? '$' : this.reference(end > at + 1 ? text.slice(at + 2, end) : next, local);
      this.sources.step(0.25 + (value.length + end - at) / 128);
      result += text.slice(done, at) + value;
      done = end + 1;
    }
    this.depth--;
    return result + text.slice(done);
  }

  private reference(inside: string, local: Variables): string {
    const [, called, rest = ''] = /^([a-z-]+)\s(.*)/s.exec(inside) ?? [];
    if (called) return this.call(called, rest, local);
    const name = this.expand(inside, local);
    if (Object.hasOwn(local, name)) return local[name] ?? '';
    const value = this.values.get(name);
    if (value !== undefined) return this.expand(value, local);
    // The shell's own walk knows what there is to know of the environment.
    return /^[a-z_]\w*$/i.test(name) ? `\${${name}}` : UNKNOWN;
  }

  private call(name: string, rest: string, local: Variables): string {
    if (name === 'shell') return `$(${this.expand(rest, local)})`;
    const args = splitAtCommas(rest).map((part) => this.expand(part, local));
    const [first = '', ...others] = args;
    if (name === 'call')
      return this.expand(this.values.get(first.trim()) ?? '', Object.fromEntries(args.entries()));
    if (['wildcard', 'strip', 'abspath', 'realpath', 'sort'].includes(name)) return first;
    if (['info', 'warning', 'error', 'eval'].includes(name)) return '';
    if (name === 'if') return others[first.trim() === '' || /^\$\{\w+\}$/.test(first) ? 1 : 0] ?? '';
    if (name !== 'foreach') return UNKNOWN;
    const [, , ...body] = splitAtCommas(rest);
    const items = others[0]?.match(/\S+/g) ?? [];
    return items.map((item) => this.expand(body.join(), { ...local, [first.trim()]: item })).join(' ');
  }
}
