// The languages whose code is read, by the programs that run them.
import { tableOf } from '../../table.ts';
import type { Handlers } from './library/handler.ts';
import { BROWSER, JAVASCRIPT } from './library/javascript.ts';
import { PYTHON } from './library/python.ts';
import { SCRIPTING } from './library/scripting.ts';
import type { Expression } from './syntax/expression.ts';
import { readJavaScript } from './syntax/javascript.ts';
import { readPython } from './syntax/python.ts';
import { readTokens, type Dialect } from './syntax/tokens.ts';

export interface Language {
  title: string;
  parse(code: string): Expression;
  handlers: Handlers;
}

const python: Language = {
  title: 'Python',
  parse: (code) => readPython(code) ?? readTokens(code, { comments: ['#'] }),
  handlers: PYTHON,
};

const javascript: Language = {
  title: 'JavaScript',
  parse: (code) => readJavaScript(code) ?? readTokens(code, { comments: ['//'] }),
  handlers: JAVASCRIPT,
};

const scripting = (title: string, dialect: Dialect): Language => ({
  title,
  parse: (code) => readTokens(code, dialect),
  handlers: SCRIPTING,
});

const AWK_READ = /\bgetline(?: {1,9}\w{1,40})? {0,9}< {0,9}("[^"\n]{1,500}")/g;

/** awk reads a file with an operator, which is rewritten as a call. */
const awk: Language = {
  title: 'awk',
  parse: (code) => readTokens(code.replace(AWK_READ, 'readfile($1)'), { comments: ['#'] }),
  handlers: SCRIPTING,
};

const DOLLAR_VARIABLE = /(\$ENV\{\w+\}|\$\w+)/;

const LANGUAGES = tableOf<Language>({
  'python pypy ipython py': python,
  'node nodejs bun deno tsx ts-node zx': javascript,
  browser: { ...javascript, handlers: BROWSER },
  'ruby irb': scripting('Ruby', {
    comments: ['#'],
    holes: /#\{([^{}]*)\}/,
    hasBackticks: true,
    callsMembers: true,
  }),
  perl: scripting('Perl', { comments: ['#'], holes: DOLLAR_VARIABLE, hasBackticks: true }),
  php: scripting('PHP', { comments: ['#', '//'], holes: DOLLAR_VARIABLE, hasBackticks: true }),
  'awk gawk mawk': awk,
  lua: scripting('Lua', { comments: ['--'] }),
  'rscript r': scripting('R', { comments: ['#'] }),
});

const LOOKS_LIKE_JAVASCRIPT =
  /\brequire\(|\bconsole\.\w+\(|\b(?:const|let) [\w${[]|\bfrom ['"]|\) *=>|\wSync\(|\bfetch\(/;
const LOOKS_LIKE_PYTHON = /^[ \t]*(?:import \w[\w., ]*(?:;|$)|from [\w.]+ import |def \w+\()/m;

/** With no interpreter, as for text that is typed into a running program, the code itself must tell. */
export function languageOf(interpreter: string | undefined, code: string): Language | undefined {
  if (interpreter) return LANGUAGES.get(interpreter.replace(/[\d.]+$/, ''));
  return LOOKS_LIKE_JAVASCRIPT.test(code) && !LOOKS_LIKE_PYTHON.test(code) ? javascript : python;
}
