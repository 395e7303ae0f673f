// Records a call again, and this time walks whatever each of its programs goes on to run.
import { isChange, UNKNOWN, type Effects, type ProgramRun } from '../../effects/effects.ts';
import { FollowingRecorder, Invocation } from '../../effects/invocation.ts';
import { runCommand, walkShellText } from '../../effects/program-run.ts';
import { OverLimit } from '../../effects/recorder.ts';
import { ShellWalker } from '../../effects/shell.ts';
import { tableOf } from '../../table.ts';
import { recordCode, type InlineCode } from '../code/record.ts';
import type { ReportContext } from '../context.ts';
import { isCredentialFile } from '../files/credential-paths.ts';
import { Survey } from '../files/survey.ts';
import type { PlainEffect } from '../plain-effect.ts';
import { ghLeads, gitLeads } from './aliases.ts';
import { unreadable } from './disguise.ts';
import { codeLeads } from './inline-code.ts';
import type { FileText, Lead, LeadFinder, Sources } from './lead.ts';
import { makeLeads } from './make.ts';
import { PACKAGE_RUNNERS } from './package-scripts.ts';
import { scriptLeads } from './scripts.ts';
import { justLeads, taskLeads } from './task-runners.ts';
import { likelyLeads, moduleLeads, wrapperLeads } from './wrappers.ts';

const RUNNERS = new Map([
  ...PACKAGE_RUNNERS,
  ...tableOf<LeadFinder>({
    git: gitLeads,
    gh: ghLeads,
    'make gmake': makeLeads,
    just: justLeads,
    'task go-task': taskLeads,
  }),
]);

/** The limits on following what one command of the call leads to, and what all of them do. */
const STEPS_FOR_ONE = 12_000;
const STEPS_FOR_ALL = 60_000;
const DEEPEST = 12;

export const isOverLimit = (error: unknown): boolean =>
  error instanceof OverLimit || error instanceof RangeError;

export class Follower extends FollowingRecorder implements Sources {
  readonly context: ReportContext;
  readonly aliases = new Map<string, string>();
  /** The effects that are no file, request or program. */
  readonly others: PlainEffect[] = [];
  /** The files that the call changes. */
  private readonly changed: Set<string>;
  private readonly survey: Survey;
  /** The texts that have been read from the disk, by real path. */
  private readonly stored = new Map<string, string | undefined>();
  private readonly spent = { steps: 0 };
  /** The leads that are being walked, outermost first. */
  private readonly open: string[] = [];
  /** Set while `limited` runs, so that what a lead leads to shares its limit. */
  private isWithinLimit = false;
  /** Set once a lead has depended on a file that the call changes, whose text only a second walk can give. */
  private asksForWritten = false;

  constructor(direct: Effects, context: ReportContext) {
    super({ disk: context.machine.disk, folders: direct.startsIn, variables: context.variables });
    this.context = context;
    this.survey = new Survey(context.machine.disk);
    this.changed = new Set(direct.files.filter(({ access }) => isChange(access)).map(({ path }) => path));
  }

  writes(path: string): boolean {
    if (this.changed.size + this.written.size === 0) return false;
    const real = this.disk.locate(path).path;
    this.asksForWritten ||= this.changed.has(real);
    return this.written.has(real);
  }

  textOf(path: string): FileText | undefined {
    if (path.includes(UNKNOWN)) return undefined;
    const { path: real, kind } = this.disk.locate(path);
    const written = this.writes(path) ? this.written.get(real) : undefined;
    if (kind === 'file' && !this.stored.has(real) && !isCredentialFile(real, this.disk, this.survey))
      this.stored.set(real, this.disk.read(real));
    const stored = written && !written.isAppended ? undefined : this.stored.get(real);
    const text = written ? (stored ?? '') + written.text : stored;
    this.step((text?.length ?? 0) >> 8);
    return text === undefined ? undefined : { text: text.replaceAll('\r\n', '\n'), isFromDisk: !written };
  }

  /** Whether walking the call again could show more than `runs`. */
  mayFindMore(runs: ProgramRun[]): boolean {
    let hasLead = false;
    const isComplete = this.limited(() => void (hasLead = runs.some((run) => this.leadsOf(run).length > 0)));
    this.spent.steps = 0;
    return hasLead || !isComplete || this.asksForWritten;
  }

  follow(invocation: Invocation): void {
    const { run } = invocation;
    const followLeads = (): void => {
      for (const lead of this.leadsOf(run)) this.walkLead(lead, invocation);
    };
    if (this.isWithinLimit) return followLeads();
    if (this.spent.steps > STEPS_FOR_ALL) return this.giveUp(run.program);
    const first = this.effects.runs.length;
    if (this.limited(followLeads)) return;
    // The rest of a long script on the disk goes unseen, as a program in another language does. Text that the call
    // itself supplies, even as the script's argument, must be read to its end.
    const isInCall =
      run.code !== undefined ||
      [...run.argv, ...Object.values(run.variables)].some((word) => /\s/.test(word)) ||
      run.files.some(({ access, path }) => access === 'run' && this.written.has(path)) ||
      this.effects.runs.slice(first).some(({ isFromDisk }) => !isFromDisk);
    if (isInCall) this.giveUp(run.program);
  }

  /** A long loop over a script must leave enough steps for the commands after it. */
  override hasRoom(): boolean {
    return super.hasRoom() && (this.isWithinLimit || this.spent.steps < STEPS_FOR_ONE);
  }

  followCode(code: InlineCode): void {
    const isComplete = this.limited(() => this.others.push(...recordCode(code, this, this.context)));
    if (!isComplete) this.giveUp(code.interpreter ?? 'code');
  }

  /** Returns whether `action` came to its end. */
  private limited(action: () => void): boolean {
    this.isWithinLimit = true;
    try {
      this.withOwnLimit(STEPS_FOR_ONE, this.spent, action);
      return true;
    } catch (error) {
      if (!isOverLimit(error)) throw error;
      return false;
    } finally {
      this.isWithinLimit = false;
      this.open.length = 0;
    }
  }

  private giveUp(program: string): void {
    const effect = unreadable(program, 'Runs more than can be checked beforehand');
    if (this.others.at(-1)?.hazards?.[0]?.text !== effect.hazards?.[0]?.text) this.others.push(effect);
  }

  private leadsOf(run: ProgramRun): Lead[] {
    const finders = [scriptLeads, codeLeads, RUNNERS.get(run.program), moduleLeads, likelyLeads];
    const leads = finders.flatMap((finder) => finder?.(run, this) ?? []);
    return leads.length > 0 ? leads : wrapperLeads(run, this);
  }

  private walkLead(lead: Lead, invocation: Invocation): void {
    const { run, input } = invocation;
    // What leads back to itself with the same settings can show nothing new.
    const key = JSON.stringify([run.folder, run.variables, lead]);
    if (this.open.includes(key)) return;
    if (this.open.length >= DEEPEST) return this.giveUp(run.program);
    this.step(1 + (key.length >> 8));
    this.open.push(key);
    const { isFromDisk = run.isFromDisk, mounts = this.origin.mounts } = lead;
    const variables = { ...(lead.mounts ? {} : run.variables), ...lead.variables };
    this.from({ startedBy: run, wordsFrom: lead.isFromDisk ? [] : run.wordsFrom, isFromDisk, mounts }, () => {
      if ('code' in lead) {
        const { code: text, interpreter, args } = lead;
        this.others.push(...recordCode({ text, interpreter, args, folder: run.folder }, this, this.context));
      } else if ('argv' in lead) {
        const { argv, folder = run.folder } = lead;
        runCommand(new ShellWalker(this), {
          argv,
          variables,
          folder,
          input,
          wildcards: new Map(),
          expands: run.expands,
        });
      } else {
        const shell = lead.shell.isInSameShell ? invocation.shell : new ShellWalker(this);
        const inner = new Invocation(shell, { ...run, variables }, input);
        walkShellText(inner, lead.shell);
        if (inner.endsIn?.length) invocation.endsIn = inner.endsIn;
      }
    });
    this.open.pop();
  }
}
