// Where the effects of one piece of code are gathered. Files and commands go to the recorder, for other rules to judge.
import { mayBeFile } from '../../effects/disk.ts';
import { UNKNOWN, type Descent, type FileEffect } from '../../effects/effects.ts';
import { absolute, expandHome, nameOf } from '../../effects/paths.ts';
import type { Intent, Recorder } from '../../effects/recorder.ts';
import { ShellWalker } from '../../effects/shell.ts';
import { secrecyOf } from '../../secrets/names.ts';
import { commandLine } from '../../text/words.ts';
import type { ReportContext } from '../context.ts';
import { destinationOf, isThisMachine, machineName, shownHost } from '../network/destination.ts';
import { describeRequest } from '../network/requests/describe.ts';
import { UNKNOWN_PART, type Hazard, type PlainEffect } from '../plain-effect.ts';
import { noteUpload } from './uploads.ts';
import { SOMETHING, type Origins, type Value } from './values.ts';

/** In a path, it stands for any folder below what comes before it. */
export const ANY_DEPTH = '**';

export class Recording {
  readonly context: ReportContext;
  readonly others: PlainEffect[] = [];
  /** The code's own working folder. */
  folder: string;
  private readonly recorder: Recorder;
  private readonly title: string;
  /** Where the content of each file that the code writes comes from. */
  private readonly written = new Map<string, Origins>();
  private readonly seen = new Set<string>();

  /** `title` names the code in a receipt: "Python code". */
  constructor(recorder: Recorder, context: ReportContext, folder: string, title: string) {
    this.recorder = recorder;
    this.context = context;
    this.folder = folder;
    this.title = title;
  }

  /** A loop may do one thing many times, which must not use up the recorder's limits. */
  private isNew(...parts: unknown[]): boolean {
    return this.seen.size < this.seen.add(JSON.stringify(parts)).size;
  }

  hazards(...hazards: Hazard[]): void {
    if (hazards.length > 0 && this.isNew(hazards))
      this.others.push({ does: 'use', tool: this.title, hazards });
  }

  variable(name: string): Value {
    const text =
      name === 'PWD' ? this.folder : this.recorder.variables.get(name === 'USERPROFILE' ? 'HOME' : name);
    if (text !== undefined) return { text };
    const isSecret = ['password', 'credential'].includes(secrecyOf(name) ?? '');
    return isSecret ? { ...SOMETHING, origins: { secret: name } } : SOMETHING;
  }

  /** Few libraries expand `~`, but whoever writes it means the home folder. */
  fullPath(path: string): string {
    const { disk } = this.recorder;
    return path.startsWith(UNKNOWN) ? path : absolute(expandHome(disk.spell(path), disk.home), this.folder);
  }

  holdsFile(path: string): boolean {
    return mayBeFile(this.recorder.locate(this.fullPath(path), this.folder).kind);
  }

  /** Returns what a reader of the file gets. */
  file(intent: Intent, path: string, descent?: Descent): Value {
    if (path === '') return SOMETHING;
    const full = this.fullPath(path);
    if (intent === 'delete' && descent && /^\0[\0/]*$/.test(full)) {
      const text = 'May delete any folder: the path is only known when it runs';
      this.hazards({ kind: 'destroys', text, subject: `delete ${UNKNOWN_PART}` });
    }
    const [top = '', ...below] = full.split(`/${ANY_DEPTH}`);
    if (this.isNew(intent, full, descent)) {
      const names = [nameOf(full).replaceAll(UNKNOWN, '*')];
      if (below.length === 0) this.recorder.file(intent, full, this.folder, descent);
      else this.recorder.guessing(() => this.recorder.file(intent, top || '/', this.folder, { names }));
    }
    return { ...SOMETHING, origins: { ...this.written.get(full), file: full } };
  }

  /** Notes what the file will hold, in case the code goes on to run it. */
  fill(path: string, origins: Origins | undefined): void {
    if (origins?.host ?? origins?.isDecoded) this.written.set(this.fullPath(path), origins);
  }

  /** Records the files of a command that does what a library's function does, and not the command itself. */
  sameAs(...argv: string[]): void {
    const { runs } = this.recorder.effects;
    const before = runs.length;
    this.command(commandLine(argv));
    runs.length = before;
  }

  /** Returns what the command prints. */
  command(text: string, folder = this.folder): Value {
    const { files, contacts } = this.recorder.effects;
    const [firstFile, firstContact] = [files.length, contacts.length];
    if (text.trim() === UNKNOWN || !this.isNew(text, folder)) return SOMETHING;
    new ShellWalker(this.recorder).script(text, [folder.includes(UNKNOWN) ? UNKNOWN : folder]);
    const isRun = ({ access }: FileEffect): boolean => access === 'run';
    for (const { spelled } of files.slice(firstFile).filter(isRun)) this.executes(this.written.get(spelled));
    return this.answerOf(contacts[firstContact]?.host);
  }

  private answerOf(host: string | undefined): Value {
    const isElsewhere = host !== undefined && !isThisMachine(host, this.recorder.disk);
    return isElsewhere ? { ...SOMETHING, origins: { host } } : SOMETHING;
  }

  /** Returns the answer. `sent` is where the request's address and content come from. */
  request(method: string, address: string, body = '', sent: Origins = {}): Value {
    if (address.startsWith('file://')) return this.file('read', address.slice('file://'.length));
    const answer = this.answerOf(destinationOf(address)?.host);
    if (!this.isNew(method, address, body, sent)) return answer;
    this.recorder.step(1 + (body.length >> 8));
    this.others.push(...describeRequest(method, address, body, this.recorder.disk));
    const host = answer.origins?.host;
    const upload = host && sent.file && this.recorder.file('upload', sent.file, this.folder);
    if (upload) noteUpload(upload, machineName(host));
    if (host && sent.isEnvironment) {
      const text = `Sends the environment's variables to ${shownHost(host)}`;
      this.hazards({ kind: 'reads_credentials', text, subject: `send environment to ${host}` });
    }
    return answer;
  }

  /** A value with these origins is run as code. */
  executes({ host, isDecoded }: Origins = {}): void {
    if (host)
      this.hazards({
        kind: 'runs_downloads',
        text: `Runs code from ${shownHost(host)}`,
        subject: `run code from ${host}`,
      });
    else if (isDecoded)
      this.hazards({
        kind: 'runs_downloads',
        text: 'Runs code that is disguised by an encoding',
        subject: `run decoded ${UNKNOWN_PART}`,
      });
  }

  /** A value with these origins is printed, so the agent reads it. */
  shows({ isEnvironment, secret }: Origins = {}): void {
    if (isEnvironment)
      this.hazards({
        kind: 'reads_credentials',
        text: "Prints the environment's variables, which may hold keys",
        subject: 'print environment',
      });
    else if (secret)
      this.hazards({ kind: 'reads_credentials', text: `Prints $${secret}`, subject: `print $${secret}` });
  }
}
