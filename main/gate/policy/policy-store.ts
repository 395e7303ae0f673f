import { copyFileSync, existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { setImmediate as yieldToCalls } from 'node:timers/promises';
import type { Problem } from '../../../engine/text/problem.ts';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/hashes.ts';
import type { Catalog } from '../../../engine/policy/catalog.ts';
import { policyFrom, readPolicy, type LoadOptions } from '../../../engine/policy/load.ts';
import { Policy } from '../../../engine/policy/policy.ts';
import type { PolicyFile } from '../../../engine/policy/schema.ts';
import { invalidPolicy, type PolicyEdit, type PolicyPreview } from '../../protocol/policy.ts';
import type { GateExtensions } from '../ports.ts';
import type { Receipts } from '../receipts/receipts.ts';
import type { Collection } from '../store/collection.ts';
import type { Store } from '../store/store.ts';
import { readTextFile, replaceFile } from '../../system/files.ts';
import { inWorker } from '../../system/in-worker.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import { filesIn } from '../../system/paths.ts';
import { pastCalls } from './past-calls.ts';
import {
  checkPolicy,
  fromSent,
  readCatalogFile,
  type CheckedPolicy,
  type CheckFacts,
  type checkToSend,
} from './policy-check.ts';
import { policyDiff, type PolicyFiles } from './policy-diff.ts';
import { replay } from './replay.ts';

interface PolicyStoreParts {
  home: string;
  store: Store;
  receipts: Receipts;
  /** A function, because the features and hosts are built after this store. */
  extensions(): GateExtensions;
  remoteProfiles(): string[];
  /** `accepted` is false when the accepted text is the same as before. */
  onChange(accepted: boolean): void;
}

/** A longer text takes over 10 ms to check. */
const LONGEST_QUICK_TEXT = 8000;

/** The policy in force is the text that the founder accepted, in the store. policy.yaml only proposes. */
export class PolicyStore {
  readonly path: string;
  readonly #parts: PolicyStoreParts;
  readonly #stored: Collection<PolicyFiles>;
  /** Like one of policy.yaml, an edit of the catalog file takes effect only once accepted. */
  #accepted: PolicyFiles | undefined;
  #synced: Catalog | undefined;
  #localToolkits: string[] = [];
  /** Each is worked out when it is first asked for, and dropped when anything that it rests on changes. */
  #loaded: {
    policy?: Policy;
    warnings?: Problem[];
    /** The last text that was checked and is not in force. */
    draft?: { text: string; folder: string; checked: CheckedPolicy };
  } = {};
  /** The accepted text as it was read, which a new catalog or toolkit does not change. */
  #file: PolicyFile | undefined;

  constructor(parts: PolicyStoreParts) {
    this.#parts = parts;
    this.path = filesIn(parts.home).policy;
    this.#stored = parts.store.collection('policy');
    this.#accepted = this.#stored.get('accepted');
  }

  /** For the accepted text, whose catalog file is the one that was stored with it. */
  get #options(): LoadOptions {
    const readCatalog = (): string => this.#accepted?.catalog?.text ?? '';
    return { synced: this.#synced, localToolkits: this.#localToolkits, readCatalog };
  }

  /** For the accepted text, or with `folder` for another. */
  #facts(folder?: string): CheckFacts {
    const { adapters } = this.#parts.extensions().hosts;
    return {
      localToolkits: this.#localToolkits,
      hosts: adapters.map(({ title, toolNames, permissionSyntax }) => ({
        title,
        toolNames,
        permissionSyntax,
      })),
      storedCatalog: this.#accepted?.catalog,
      folder,
      tolerated: folder === undefined ? undefined : this.warnings,
    };
  }

  /** With no policy accepted, an empty one: no roles and no rules. */
  get current(): Policy {
    if (this.#loaded.policy) return this.#loaded.policy;
    const { text } = this;
    if (text === undefined) return (this.#loaded.policy = new Policy());
    const policy = this.#file ? policyFrom(this.#file, this.#options) : readPolicy(text, this.#options);
    this.#file = policy.file;
    return (this.#loaded.policy = policy);
  }

  /** Empty if the accepted text does not load, which must not keep the founder from accepting another. */
  get warnings(): Problem[] {
    if (this.text === undefined || this.#loaded.warnings) return this.#loaded.warnings ?? [];
    const loaded = checkPolicy(this.text, this.#facts(), this.#synced);
    return (this.#loaded.warnings = loaded.ok ? loaded.warnings : []);
  }

  get text(): string | undefined {
    return this.#accepted?.text;
  }

  /** Names the text in force. */
  get revision(): string {
    return sha256(this.text ?? '');
  }

  /** Refuses a change that was made from another text than the one in force, or that would overwrite an edit on disk. */
  requireUnchanged(revision = this.revision): void {
    if (revision !== this.revision)
      throw new Refusal('stale', 'The policy has changed meanwhile, so nothing was saved. Look at it again.');
    if (this.edit)
      throw new Refusal(
        'pending_edit',
        'policy.yaml has an edit that is not in force. Accept or discard it first.',
      );
  }

  get syncedCatalog(): Catalog | undefined {
    return this.#synced;
  }

  useSyncedCatalog(catalog: Catalog): void {
    this.#synced = catalog;
    this.#loaded = {};
    this.#parts.onChange(false);
  }

  /** The toolkits that a permission may name although the policy does not declare them. */
  useLocalToolkits(names: string[]): void {
    this.#localToolkits = names;
    this.#loaded = {};
  }

  /** A file that cannot be read counts as edited, and loading it then says why. */
  #isCatalogEdited(known = this.#accepted?.catalog, folder = this.#parts.home): boolean {
    const facts = { storedCatalog: this.#accepted?.catalog, folder };
    try {
      return known !== undefined && readCatalogFile(known.path, facts).text !== known.text;
    } catch {
      return true;
    }
  }

  #checkedAlready(text: string, folder: string): CheckedPolicy | undefined {
    const { draft } = this.#loaded;
    if (draft?.text !== text || draft.folder !== folder) return undefined;
    const { checked } = draft;
    // A catalog file that could not be read may be there by now.
    const isUnread =
      !checked.ok && checked.problems.some(({ message }) => message.startsWith('The catalog "'));
    return isUnread || (checked.catalog && this.#isCatalogEdited(checked.catalog, folder))
      ? undefined
      : checked;
  }

  /** Loads a text that is not in force. A relative path to its catalog file starts at `folder`. */
  compile(text: string, folder = this.#parts.home): CheckedPolicy {
    const checked =
      this.#checkedAlready(text, folder) ?? checkPolicy(text, this.#facts(folder), this.#synced);
    this.#loaded.draft = { text, folder, checked };
    return checked;
  }

  /**
   * Checks a long text on another thread, so that `compile` and `accept` then keep no call waiting. It does the same
   * for `warnings`. Nothing rests on it: what has changed meanwhile is checked again when it is asked for.
   */
  async prepare(text = '', folder = this.#parts.home): Promise<void> {
    const [loaded, accepted = ''] = [this.#loaded, this.text];
    const check = (long: string, facts: CheckFacts) =>
      inWorker<typeof checkToSend>('checkToSend', long, facts, this.#synced?.verbs, this.text);
    if (!loaded.warnings && accepted.length > LONGEST_QUICK_TEXT) {
      const sent = await check(accepted, this.#facts());
      loaded.warnings = sent.ok ? sent.warnings : [];
    }
    if (
      Math.max(text.length, text ? accepted.length : 0) <= LONGEST_QUICK_TEXT ||
      loaded !== this.#loaded ||
      this.#checkedAlready(text, folder)
    )
      return;
    const sent = await check(text, this.#facts(folder));
    await yieldToCalls();
    loaded.draft = { text, folder, checked: fromSent(sent, this.#options) };
    await yieldToCalls();
  }

  /** From the accepted policy and its catalog file. */
  diffTo(text: string, folder?: string): string {
    const checked = this.compile(text, folder);
    const catalog = checked.ok ? checked.catalog : this.#accepted?.catalog;
    return (checked.diff ??= policyDiff(this.#accepted, { text, catalog }));
  }

  /** What another thread needs to do as `compile` does. */
  get draftFacts(): CheckFacts {
    return this.#facts(this.#parts.home);
  }

  /** As `prepare`, for `edit`. */
  prepareEdit(): Promise<void> {
    const text = orUndefined(() => readTextFile(this.path));
    return this.prepare(text === this.text ? undefined : text);
  }

  /** As `compile`, but a text that does not load is refused. */
  load(text: string): Policy {
    const loaded = this.compile(text);
    if (!loaded.ok) throw invalidPolicy('policy.yaml', loaded.problems);
    return loaded.policy;
  }

  /** The diff to `text`, and what it would have changed in recent calls. */
  async preview(text: string, folder?: string): Promise<PolicyPreview> {
    await this.prepare(text, folder);
    const loaded = this.compile(text, folder);
    if (!loaded.ok) return { ok: false, problems: loaded.problems };
    const { policy, warnings } = loaded;
    const { current } = this;
    const diff = this.diffTo(text, folder);
    const { receipts, extensions, remoteProfiles } = this.#parts;
    const history = { receipts, extensions: extensions(), remoteProfiles: remoteProfiles() };
    const calls = await pastCalls(history, [current, policy]);
    return { ok: true, diff, warnings, ...(await replay(calls, current, policy)) };
  }

  get edit(): PolicyEdit | undefined {
    if (!existsSync(this.path)) return undefined;
    let text: string;
    try {
      text = readTextFile(this.path);
    } catch (error) {
      return { text: '', hash: '', diff: '', problems: [{ line: 1, message: messageOf(error) }] };
    }
    if (text === this.text && !this.#isCatalogEdited()) return undefined;
    const loaded = this.compile(text);
    const diff = this.diffTo(text);
    const problems = loaded.ok ? [] : loaded.problems;
    return diff || !loaded.ok ? { text, hash: sha256(diff), diff, problems } : undefined;
  }

  /** Puts `text` in force and writes it to policy.yaml. Only ever call this on the founder's word. */
  accept(given: string, { reason, folder }: { reason?: string; folder?: string } = {}): void {
    const text = given.replace(/\r\n?/g, '\n');
    const loaded = this.compile(text, folder);
    if (!loaded.ok) throw invalidPolicy('policy.yaml', loaded.problems);
    this.#parts.receipts.record('policy', { reason, input: { sha256: sha256(text) } });
    this.#write(text);
    const accepted = { text, catalog: loaded.catalog };
    this.#parts.store.durably(() => this.#stored.set('accepted', accepted));
    this.#accepted = accepted;
    this.#loaded = { policy: loaded.policy, warnings: loaded.warnings };
    this.#file = loaded.policy.file;
    this.#parts.onChange(true);
  }

  discardEdit(): void {
    this.#write(this.text ?? '');
    const catalog = this.#accepted?.catalog;
    if (catalog && this.edit) {
      const file = resolve(this.#parts.home, catalog.path);
      copyFileSync(file, `${file}.unaccepted`);
      replaceFile(file, catalog.text);
    }
    this.#parts.onChange(false);
  }

  /** Writes policy.yaml. An edit that this overwrites is kept beside it. */
  #write(text: string): void {
    const { edit } = this;
    if (edit?.text === text) return;
    if (edit && edit.text !== this.text) copyFileSync(this.path, `${this.path}.unaccepted`);
    replaceFile(this.path, text);
  }
}
