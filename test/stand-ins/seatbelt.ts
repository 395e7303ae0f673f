// Stands in for the sandbox of macOS, as its profile language is described in public: the last statement that fits an
// operation holds. It only answers questions about a profile, and confines nothing.

type Form = (string | Form)[];

function parse(profile: string): Form[] {
  const open: Form[] = [[]];
  for (const [token] of profile.matchAll(/"(?:\\.|[^"\\])*"|[()]|[^\s()]+/gs)) {
    if (token === '(') open.push([]);
    else {
      const item = token === ')' ? (open.pop() ?? []) : token.replace(/^"|"$|\\(.)/gs, '$1');
      open.at(-1)?.push(item);
    }
  }
  if (open.length !== 1) throw new Error('The profile has an open bracket.');
  return open[0] as Form[];
}

function fits([name, ...values]: Form, target: string, type: string): boolean {
  const value = String(values[0]);
  switch (name) {
    case 'literal':
    case 'global-name':
      return target === value;
    case 'subpath':
      return target === value || target.startsWith(`${value}/`);
    case 'regex':
      return new RegExp(value).test(target);
    case 'vnode-type':
      return type === value;
    case 'require-all':
      return values.every((filter) => fits(filter as Form, target, type));
    case 'remote':
      return target === values[1];
    default:
      throw new Error(`The stand-in has no filter "${String(name)}".`);
  }
}

/** Gives a function that says whether the profile allows an operation, such as `file-write-data`, on a target. */
export function readProfile(profile: string) {
  const statements = parse(profile).filter(([action]) => action !== 'version');
  return (operation: string, target: string, type = 'REGULAR-FILE'): boolean => {
    const covers = (named: string): boolean =>
      named === 'default' ||
      named === operation ||
      (/\*$/.test(named) && operation.startsWith(named.slice(0, -1)));
    const decisive = statements.findLast(([, ...rest]) => {
      const filters = rest.filter(Array.isArray);
      const isNamed = rest.some((each) => !Array.isArray(each) && covers(each));
      return isNamed && (filters.length === 0 || filters.some((filter) => fits(filter, target, type)));
    });
    return decisive?.[0] === 'allow';
  };
}
