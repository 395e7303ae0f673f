// Where the effects of one piece of code are gathered. Files and commands go to the recorder, for other rules to judge.
import { mayBeFile } from '../../effects/disk.ts';
import { UNKNOWN, type Descent, type FileEffect } from '../../effects/effects.ts';
import { absolute, expandHome, nameOf } from '../../effects/paths.ts';
import type { Intent, Recorder } from '../../effects/recorder.ts';
import { ShellWalker } from '../../effects/shell.ts';
import { commandLine } from '../../text/words.ts';
import type { ReportContext } from '../context.ts';
import { placeOf } from '../files/place.ts';
import { downloadHazard } from '../network/downloads/hazards.ts';
import { noteDownload } from '../network/downloads/in-code.ts';
import { originAt } from '../network/downloads/sources.ts';
import { describeRequest } from '../network/requests/describe.ts';
import { secretHazard } from '../network/secrets/hazards.ts';
import { isSecretVariable } from '../network/secrets/sources.ts';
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
    return isSecretVariable(name) ? { ...SOMETHING, origins: { secret: name } } : SOMETHING;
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

  /** Records a read that shows the file to nobody, such as loading `.env`. Rules about the path see it, and safeguards do not. */
  loadsSettings(path: string): void {
    const full = this.fullPath(path);
    if (full.includes(UNKNOWN) || !this.holdsFile(full)) return;
    const real = this.recorder.locate(full, this.folder).path;
    this.others.push({
      does: 'read',
      path: real,
      ...(real !== full && { spelled: full }),
      place: placeOf(real, this.context),
    });
  }

  /** Notes what the file will hold, in case the call goes on to run it. */
  fill(path: string, { text, origins }: Value, isAppended = false): void {
    const full = this.fullPath(path);
    if (origins?.download ?? origins?.isDecoded) this.written.set(full, origins);
    this.passesOn(origins, [full]);
    if (text === UNKNOWN || full.includes(UNKNOWN)) return;
    this.recorder.step(1 + (text.length >> 8));
    // Text with an unknown part is mostly an edit of the file, so what the file holds now still counts.
    const keepsOld = isAppended || text.includes(UNKNOWN);
    this.recorder.wrote(this.recorder.locate(full, this.folder).path, text.replace(/^\0+$/gm, ''), keepsOld);
  }

  /** A later command of the call may run what the code saves or prints. */
  private passesOn(origins: Origins | undefined, savedAs: string[]): void {
    const [download, run] = [origins?.download, this.recorder.origin.startedBy];
    if (download && run && this.isNew(download, savedAs)) noteDownload(run, { ...download, savedAs });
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
    const contact = contacts[firstContact];
    return contact ? this.answerFrom(contact.host + contact.path) : SOMETHING;
  }

  private answerFrom(address: string): Value {
    const download = originAt(address, this.recorder.disk);
    return download ? { ...SOMETHING, origins: { download } } : SOMETHING;
  }

  /** Returns the answer. `upload` is the file that the body was read from. */
  request(method: string, address: string, body = '', upload?: string): Value {
    if (address.startsWith('file://')) return this.file('read', address.slice('file://'.length));
    const answer = this.answerFrom(address);
    if (!this.isNew(method, address, body, upload)) return answer;
    this.recorder.step(1 + (body.length >> 8));
    this.others.push(...describeRequest(method, address, body, this.recorder.disk));
    const host = answer.origins?.download?.host;
    if (host && upload) this.sends(upload, host);
    return answer;
  }

  /** The read that was recorded earlier becomes the upload, so that a card does not name the file twice. */
  private sends(path: string, host: string): void {
    const read = this.recorder.effects.files.findLast(
      ({ access, spelled }) => access === 'read' && spelled === path,
    );
    const upload = read
      ? Object.assign(read, { access: 'upload' })
      : this.recorder.file('upload', path, this.folder);
    if (upload) noteUpload(upload, host);
  }

  /** A value with these origins is run as code. */
  executes({ download, isDecoded }: Origins = {}): void {
    if (download) this.hazards(downloadHazard(download));
    else if (isDecoded)
      this.hazards({
        kind: 'runs_downloads',
        text: 'Runs code that is disguised by an encoding',
        subject: `run decoded ${UNKNOWN_PART}`,
      });
  }

  /** A value with these origins is printed, so the agent reads it. */
  shows(origins: Origins = {}): void {
    const { isEnvironment, secret } = origins;
    this.passesOn(origins, []);
    if (isEnvironment) this.hazards(secretHazard('Prints', 'all'));
    else if (secret) this.hazards(secretHazard('Prints', [secret]));
  }
}
