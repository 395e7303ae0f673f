// Git's settings that outlast the call, and its store of sign-ins.
import type { Hazard } from '../plain-effect.ts';
import type { GitCall } from './calls.ts';

/** Settings that name a program for git to run, or decide where its traffic and sign-ins go. */
const POWERFUL_SETTINGS = [
  /^core\.(?:hookspath|sshcommand|fsmonitor|askpass|gitproxy)$/,
  /^(?:credential|url|filter|include|includeif)\./,
  /^https?\.(?:.*\.)?(?:proxy|sslverify|sslcainfo|extraheader)$/,
  /^init\.templatedir$/,
];

export function configHazards({ has, operands }: GitCall): Hazard[] {
  const isForMachine = has('--system');
  if (!has('--global') && !isForMachine) return [];
  const [key = '', value] = /^(?:set|unset)$/.test(operands[0] ?? '') ? operands.slice(1) : operands;
  const removes = operands[0] === 'unset' || has('--unset', '--unset-all');
  const reads = has('--get', '--get-all', '--get-regexp', '-l', '--list') || /^(?:get|list)$/.test(key);
  if (reads || (value === undefined && !removes)) return [];
  const runsProgram = key.toLowerCase().startsWith('alias.') && value?.startsWith('!');
  if (!isForMachine && !runsProgram && !POWERFUL_SETTINGS.some((pattern) => pattern.test(key.toLowerCase())))
    return [];
  // The middle of a key can be an address with a password in it.
  const name = key.replace(/\..*\./s, '.….');
  const text = `Changes git's ${name} for every repository`;
  // The value decides what it does, and may be a secret, so no subject can stand for it.
  return [
    {
      kind: 'changes_machine',
      text,
      subject: `config ${isForMachine ? '--system' : '--global'} ${name} …`,
    },
  ];
}

export function credentialHazards({ operands }: GitCall): Hazard[] {
  if (!operands.includes('fill') && !operands.includes('get')) return [];
  return [
    {
      kind: 'reads_credentials',
      text: 'Prints a password that git has stored',
      subject: 'credential fill',
    },
  ];
}
