// What a script for MongoDB's shell changes.
import { UNKNOWN } from '../../../effects/effects.ts';
import { destruction, shownName, UNKNOWN_CHANGE, write, type Change } from './change.ts';

const TEXT_OR_COMMENT = /"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;
/** A method's call with the name before it, or the first key of a command's document. */
const CALL =
  /(?:([\w\0]{1,60})["')\]]{0,2}\s{0,20})?\.(\w{1,40})\s{0,9}\(\s{0,20}(\{\s{0,20}(?:\}|["']?\w{1,40}))?/g;
const WRITES =
  /^(?:insert|update|replace|findOneAnd|findAndModify|bulkWrite|save$|create|rename|grant|revoke|dropIndex|shutdown)/;

function changeOf(owner: string | undefined, method: string, firstKey: string): Change | undefined {
  const isCommand = method === 'runCommand' || method === 'adminCommand';
  const action = isCommand ? firstKey.replace(/\W/g, '') : method;
  const name = isCommand ? shownName() : shownName(owner);
  const isForAll = firstKey.endsWith('}');
  const outline = `${name}.${action}${isForAll ? '({})' : ''}`;
  if (action === 'dropDatabase')
    return destruction('Drops the whole database', isCommand || owner === 'db' ? action : outline);
  if (action === 'drop') return destruction(`Drops the collection ${name}`, outline);
  if (/^drop(?:All)?(?:User|Role)/.test(action)) return destruction('Drops a user or a role', action);
  if (/^(?:delete(?:One|Many)?|remove|findOneAndDelete)$/.test(action))
    return destruction(
      `Deletes ${isForAll && /^(?:deleteMany|remove)$/.test(action) ? 'every document of' : 'documents from'} ${name}`,
      outline,
    );
  if (action === 'updateMany' && isForAll)
    return destruction(`Overwrites every document of ${name}`, outline);
  return WRITES.test(action) && action !== 'replace'
    ? write(`Runs ${action}${owner === 'db' || isCommand ? '' : ` on ${name}`}`, outline)
    : undefined;
}

export function mongoChanges(text: string): Change[] {
  // A literal that is one word may be a collection's name, so it stays.
  const code = text.replace(TEXT_OR_COMMENT, (piece) => (/^["'][\w\0]*["']$/.test(piece) ? piece : ' '));
  // `db[name]` is whichever collection the variable names.
  const changes = [...code.replace(/\[\w+\]/g, `.${UNKNOWN}`).matchAll(CALL)].flatMap(
    ([, owner, method = '', key = '']) => changeOf(owner, method, key) ?? [],
  );
  return code.split('\n').some((line) => line.trimStart().startsWith(UNKNOWN) && !line.includes('('))
    ? [...changes, UNKNOWN_CHANGE]
    : changes;
}
