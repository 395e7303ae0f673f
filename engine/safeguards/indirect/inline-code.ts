// Code that stands in a command's arguments, for an interpreter, a database's client or a framework's console.
import type { ProgramRun } from '../../effects/effects.ts';
import { optionTable, readArguments } from '../../effects/options.ts';
import { nameOf } from '../../effects/paths.ts';
import { tableOf } from '../../table.ts';
import { databaseClientCode } from '../code/database-clients.ts';
import type { Lead, LeadFinder } from './lead.ts';

interface Console {
  subcommand: RegExp;
  interpreter: string;
  /** The options that take the code. With none, it is the operand after the subcommand. */
  options: string[];
}

const CONSOLES = tableOf<Console>({
  'manage.py django-admin': { subcommand: /^shell/, interpreter: 'python', options: ['-c', '--command'] },
  rails: { subcommand: /^(?:runner|r|console|c)$/, interpreter: 'ruby', options: [] },
  artisan: { subcommand: /^tinker$/, interpreter: 'php', options: ['--execute'] },
  wp: { subcommand: /^eval$/, interpreter: 'php', options: [] },
});
const CONSOLE_OPTIONS = optionTable('-ce= --command= --execute= --environment=');

function consoleLeads({ argv, stdin }: ProgramRun): Lead[] {
  // The framework's script may be the program, or the first argument of its interpreter.
  const at = argv.slice(0, 2).findIndex((word) => CONSOLES.has(nameOf(word)));
  const framework = CONSOLES.get(nameOf(argv[at] ?? ''));
  if (!framework) return [];
  const { subcommand, interpreter, options } = framework;
  const parsed = readArguments(argv.slice(at + 1), CONSOLE_OPTIONS);
  const [name = '', operand] = parsed.operands;
  const code = (options.length > 0 ? parsed.values(...options).at(-1) : operand) ?? stdin;
  return code && subcommand.test(name) ? [{ code, interpreter, args: [] }] : [];
}

export const codeLeads: LeadFinder = (run) => {
  const { code, program, argv } = run;
  const statements = databaseClientCode(run);
  if (statements) return [{ code: statements, interpreter: 'sql', args: [] }];
  if (!code) return consoleLeads(run);
  const last = argv.lastIndexOf(code.at(-1) ?? '');
  const args = last < 0 ? argv.slice(2) : argv.slice(last + 1);
  const text = code.join(['pwsh', 'powershell', 'cmd'].includes(program) ? ' ' : '\n');
  // `node -p` prints the value of an expression.
  const isPrinted = /^(?:node|bun)/.test(program) && /^(?:-pe?|--print)$/.test(argv[last - 1] ?? '');
  return [
    { code: isPrinted && !/[;\n]/.test(text) ? `console.log(${text})` : text, interpreter: program, args },
  ];
};
