// Files whose values are private whatever their names, however they are written: whole, by a shell, or by a patch.
import { matchAt, MOST_PLACES, type FileKind, type Source, type Span } from './source.ts';
import { hidesNothing, sampleOf } from './values.ts';

const NAME = String.raw`(?:\.env(?!\.(?:example|sample|template|dist)\b)(?:rc|[._-][\w.-]{1,40})?|\.dev\.vars|\.pgpass)`;
const DOTENV_PATH = new RegExp(`${NAME}$`, 'i');
const SETTINGS_PATH = /\.(?:ya?ml|ini|toml|properties|conf|cnf|cfg|pypirc)$|credentials$/i;

export const FILE_STEMS = String.raw`\.env|\.dev\.vars`;

export function kindOfFile(path: string): FileKind | undefined {
  const name = path.slice(-80);
  return DOTENV_PATH.test(name) ? 'dotenv' : SETTINGS_PATH.test(name) ? 'settings' : undefined;
}

const TARGET = String.raw`["']?[^\s"';&|<>]{0,200}${NAME}(?![\w./-])`;
const WRITES_DOTENV = new RegExp(
  String.raw`(?:> ?|\b(?:tee|Add-Content|Set-Content|Out-File) (?:-\w+ ){0,2}|\bsed -i[^\n]{1,300} |\b(?:open|writeFile(?:Sync)?|appendFile(?:Sync)?|Path)\()${TARGET}`,
);
const PATCHED_FILE = /^(?:\+\+\+ |\*\*\* (?:Add|Update) File: )([^\t\r\n]*)/gm;
const ASSIGNMENT = /^[-+ \t]{0,40}(?:# ?)?(?:export +)?[A-Za-z_][\w.-]{0,100}(?: ?= ?(?=\S)|: )/gm;
/** In a command, a setting starts a quoted word, a line of one, or the replacement of `sed`. */
const PRINTED_NAME = /(?<=["'\n/|]|\\n|echo )(?:export )?([A-Za-z_]\w{0,100})=/g;
const PGPASS_LINE = /(?<=^|["'])[-+]?[\w.*-]{1,200}:(?:\d{1,5}|\*):[\w*-]{1,64}:[\w.@*-]{1,64}:/gm;
const HARMLESS =
  /^(?:\d{1,5}|production|development|staging|test|local|localhost|debug|info|warn|error|[\d.]{7,15}|https?:\/\/[a-z\d.-]+(?::\d+)?\/?)$/;

function isPrivate(source: Source, span: Span): boolean {
  const value = sampleOf(source, span);
  // An address that is put together from variables has only its scheme before them.
  return !value.endsWith('://') && !hidesNothing(source, span) && !HARMLESS.test(value);
}

/** A quoted value may go on for several lines. Only lines that are one plain word are masked. */
function* laterLines(source: Source, [start, end]: Span): Generator<Span> {
  const close = source.text[end] === '\n' ? source.quoting.quotes.get(start - 1)?.close : undefined;
  for (let at = end; close !== undefined && at < close && source.text[at] === '\n';)
    yield [at + 1, (at = source.plainEnd(at + 1))];
}

function* valuesIn(source: Source, [from, to]: Span, isData: boolean): Generator<Span> {
  for (const { 0: name, index } of source.text.slice(from, to).matchAll(ASSIGNMENT).take(MOST_PLACES)) {
    const at = from + index + name.length;
    // To a shell, what follows "NAME= " is a command.
    if (!isData && /[^ ]= $/.test(name)) continue;
    const span = isData ? source.restOfLine(at) : source.valueAt(at);
    if (isPrivate(source, span)) yield span;
    if (isData) yield* laterLines(source, span);
  }
}

function* inPatches(source: Source): Generator<Span> {
  const headers = [...source.matches(PATCHED_FILE)];
  // A command can hold such a line too, so only a text that starts as a patch is taken for data.
  const isData = /^(?:--- |diff |\*\*\* )/.test(source.text);
  for (const [number, { 1: path = '', index }] of headers.entries()) {
    if (kindOfFile(path.trim()) === 'dotenv')
      yield* valuesIn(source, [index, headers[number + 1]?.index ?? source.text.length], isData);
  }
}

function* inCommands(source: Source): Generator<Span> {
  const { text } = source;
  const { heredocs } = source.quoting;
  for (const { operator, start, end } of heredocs) {
    const line = (source.before(operator, 300).split('\n').at(-1) ?? '') + text.slice(operator, start);
    if (WRITES_DOTENV.test(line)) yield* valuesIn(source, [start, end], !source.runsItsOwnText);
  }
  for (let at = 0, left = MOST_PLACES, found; left-- > 0 && (found = matchAt(PRINTED_NAME, text, at));) {
    const { 0: name, 1: variable = '', index } = found;
    at = index + name.length;
    const isEchoed = /\becho (?:-\w )?["']$/.test(source.before(index, 10)) && source.plainEnd(at) > at;
    const [start, end] = isEchoed ? source.restOfQuote(index - 1, at) : source.valueAt(at);
    // In s/A=old/A=new/, the mark before the name also ends the value.
    const mark = text[index - 1] === '/' ? sampleOf(source, [start, end]).indexOf('/') : -1;
    const span: Span = [start, mark < 0 ? end : start + mark];
    if (isPrivate(source, span) && sampleOf(source, span) !== '.*' && !source.runsVariable(variable))
      yield span;
    at = Math.max(at, span[1]);
  }
}

export function* findInFiles(source: Source): Generator<Span> {
  const { text, kind } = source;
  if (kind === 'dotenv' || text.includes('.pgpass')) {
    for (const { 0: fields, index } of source.matches(PGPASS_LINE))
      yield source.valueAt(index + fields.length);
  }
  if (kind === 'dotenv') return yield* valuesIn(source, [0, text.length], true);
  if (!text.includes('.env') && !text.includes('.dev.vars')) return;
  yield* inPatches(source);
  if (WRITES_DOTENV.test(text)) yield* inCommands(source);
}
