// One reading of a piece of code: it looks each call up in the language's table, and falls back on general rules.
import { UNKNOWN } from '../../effects/effects.ts';
import { nameOf } from '../../effects/paths.ts';
import { tableOf } from '../../table.ts';
import { Evaluator, type Library } from './evaluator.ts';
import type { Language } from './languages.ts';
import { CALLBACKS } from './library/callbacks.ts';
import { FILE_OBJECTS, parentOf } from './library/files.ts';
import type { Handler, Reader } from './library/handler.ts';
import { PLAIN_VALUES } from './library/plain-values.ts';
import { CHILD_PROCESSES } from './library/programs.ts';
import { HOST_TOOLS } from './library/python.ts';
import { SOCKETS } from './library/requests.ts';
import { recordUnlisted } from './library/unlisted.ts';
import { PATH_OBJECT, pathObject } from './operators.ts';
import type { Recording } from './recording.ts';
import {
  allGiven,
  anyOf,
  derivedFrom,
  ENVIRONMENT,
  isKnown,
  lastPart,
  listValue,
  LONGEST_NAME,
  madeOf,
  option,
  SOMETHING,
  textValue,
} from './values.ts';
import type { Arguments, LibraryCall, Value } from './values.ts';

const SHARED = new Map([...PLAIN_VALUES, ...CALLBACKS, ...FILE_OBJECTS, ...SOCKETS, ...CHILD_PROCESSES]);

/** Other names for the same thing. */
const SYNONYMS = tableOf({
  'os.environ process.env Bun.env Deno.env ENV $ENV $_ENV ENVIRON': ENVIRONMENT,
  'fs.promises fs-extra graceful-fs': 'fs',
  'path.posix': 'path',
  'discord.js': 'discord',
});
const GLOBAL_PREFIX = /^(?:node:|npm:|bun:|(?:globalThis|global|window|builtins|__builtins__)\.)/;

/** What these make of the environment still shows it. Any other function is only being configured with it. */
const FORMATS =
  /dump|format|repr|inspect|encode|stringify|tabulate|dict|entries|series|frame|copy|environment/i;

/** Parsing costs about this many of the evaluator's steps for each character, and `eval` in a loop parses often. */
const STEPS_TO_PARSE = 4;

export class Reading implements Library, Reader {
  private readonly language: Language;
  private readonly recording: Recording;
  private readonly evaluator = new Evaluator(this);
  private readonly constants: ReadonlyMap<string, Value>;
  private readonly alreadyRead = new Set([UNKNOWN]);

  /** `args` are the words that follow the code on its command line. */
  constructor(language: Language, recording: Recording, args: string[]) {
    this.language = language;
    this.recording = recording;
    this.constants = tableOf({
      'sys.argv process.argv': listValue([UNKNOWN, ...args].map(textValue)),
      'ARGV @ARGV $ARGV Deno.args': listValue(args.map(textValue)),
      'sys.executable': textValue('python'),
      'process.execPath': textValue('node'),
      __dirname: textValue(recording.folder),
      'os.sep path.sep': textValue('/'),
    });
  }

  run(code: string): void {
    this.evaluator.run(this.language.parse(code));
    this.evaluator.runUncalled();
  }

  read(code: string): void {
    if (this.alreadyRead.has(code)) return;
    this.alreadyRead.add(code);
    this.evaluator.step((code.length + 50) * STEPS_TO_PARSE);
    this.evaluator.run(this.language.parse(code));
  }

  invoke(callee: Value, given: Arguments): Value {
    return this.evaluator.invoke(callee, given);
  }

  named(written: string): Value {
    const plain = written
      .slice(0, LONGEST_NAME)
      .replace(GLOBAL_PREFIX, '')
      .replaceAll('/', '.')
      .replace(/\.default$/, '');
    const name = SYNONYMS.get(plain) ?? plain.replace(/^[a-z]+_tools$/, HOST_TOOLS);
    return (
      this.constants.get(name) ?? {
        text: UNKNOWN,
        name,
        origins: name === ENVIRONMENT ? { isEnvironment: true } : undefined,
      }
    );
  }

  member(of: Value, key: string): Value {
    if (of.name === ENVIRONMENT) return key === UNKNOWN ? madeOf([of]) : this.recording.variable(key);
    if (of.name === PATH_OBJECT && of.text !== UNKNOWN) {
      if (key === 'parent') return pathObject(textValue(parentOf(of.text)));
      return textValue(key === 'name' ? nameOf(of.text) : key === 'path' ? of.text : UNKNOWN);
    }
    const known = of.fields?.get(key) ?? (/^\d+$/.test(key) ? of.items?.[Number(key)] : undefined);
    if (known) return known;
    if (key === UNKNOWN && of.items?.some(isKnown)) return anyOf(of.items);
    if (key === 'length') return SOMETHING;
    if (!of.name) return derivedFrom([of]);
    const inner = this.named(/^[a-z_$][\w$]*$/i.test(key) ? `${of.name}.${key}` : `${of.name}[]`);
    return inner.name ? { ...inner, origins: inner.origins ?? of.origins, address: of.address } : inner;
  }

  knows(name: string): boolean {
    return this.handlerOf(name) !== undefined;
  }

  private handlerOf(written: string): Handler | undefined {
    const name = written.replace(GLOBAL_PREFIX, '').replace(/Sync$/, '');
    return this.language.handlers.get(name) ?? SHARED.get(name);
  }

  call(call: LibraryCall): Value {
    const { name, receiver } = call;
    const handler = this.handlerOf(name);
    const answer = handler ? undefined : recordUnlisted(call, this.recording);
    // What a library gives may be plain text or a list, with the methods of those.
    const plain = handler ?? (name.includes('.') ? SHARED.get(`.${lastPart(name)}`) : undefined);
    const result =
      answer ?? plain?.(call, this.recording, this) ?? this.resultOf(call, handler !== undefined);
    if (!plain || this.language.handlers.has(name.replace(/Sync$/, '')))
      for (const { run } of allGiven(call)) run?.({ args: [result, madeOf([result, receiver])] });
    return result;
  }

  /** All that is known of it is what it was made from. */
  private resultOf(call: LibraryCall, isHandled: boolean): Value {
    const { name, receiver, args } = call;
    const value = derivedFrom([receiver, ...args]);
    if (isHandled || name.startsWith('.') || name === '') return value;
    const host = option(call, 'host');
    const opened =
      option(call, 'connectionString', 'dsn', 'url', 'database', 'endpoint_url', 'endpoint') ?? args[0];
    const address = receiver?.address ?? (host ? `host=${host.text}` : opened?.text);
    const origins =
      value.origins && !FORMATS.test(name) ? { ...value.origins, isEnvironment: undefined } : value.origins;
    return { ...value, origins, name: `${name}()`.slice(0, LONGEST_NAME), address };
  }
}
