// What commands for Redis change. Each line is one command.
import { UNKNOWN } from '../../../effects/effects.ts';
import { destruction, shownName, UNKNOWN_CHANGE, write, type Change } from './change.ts';

/** The commands that write share these stems, whichever type's letter comes before them. */
const WRITES =
  /SET|ADD|PUSH|POP|INCR|DECR|REM$|REMRANGE|DEL|TRIM|MOVE|STORE|INSERT|EXPIRE(?:AT)?$|^(?:APPEND|PERSIST|RENAME|COPY|S?PUBLISH|MIGRATE|SWAPDB|SHUTDOWN|REPLICAOF|SLAVEOF|FAILOVER|EVAL|EVALSHA|FCALL|XACK)/;
/** Of these, the second word says what is done. */
const GROUPS = new Set(['CONFIG', 'ACL', 'CLIENT', 'CLUSTER', 'SCRIPT', 'FUNCTION', 'XGROUP']);

function changeOf(written: string): Change | undefined {
  // `--cluster call NODE` sends the rest to every node.
  const line = written.replace(/^call \S+ /, '');
  const [first = '', argument] = line.trim().replace(/["']/g, '').split(/\s+/, 2);
  const command = first.toUpperCase();
  if (command.startsWith(UNKNOWN)) return UNKNOWN_CHANGE;
  if (command === 'FLUSHALL') return destruction('Deletes every key of every Redis database', command);
  if (command === 'FLUSHDB') return destruction('Deletes every key of a Redis database', command);
  if (command === 'SHUTDOWN' && argument?.toUpperCase() === 'NOSAVE')
    return destruction('Stops Redis without saving its data', 'SHUTDOWN NOSAVE');
  if (command === 'DEL' || command === 'UNLINK') {
    const keys = line.trim().split(/\s+/).slice(1);
    return destruction('Deletes keys from Redis', `DEL ${shownName(keys.join(' '))}`);
  }
  if (command === 'EVAL' && /call\s{0,9}\(\s{0,9}\\?["'](?:del|unlink|flushall|flushdb)\b/i.test(line))
    return destruction('Runs a script that deletes keys from Redis', `EVAL ${shownName()}`);
  const action = GROUPS.has(command) ? `${command} ${argument?.toUpperCase() ?? ''}` : command;
  const writes =
    WRITES.test(action) || /^\w+ (?:KILL|FLUSH|REWRITE|CREATE|DESTROY|FORGET|FAILOVER)/.test(action);
  return writes ? write(`Runs ${shownName(action)} in Redis`, shownName(action)) : undefined;
}

export const redisChanges = (text: string): Change[] =>
  text.split('\n').flatMap((line) => changeOf(line) ?? []);
