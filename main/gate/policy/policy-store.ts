import { copyFileSync, existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Problem } from '../../../engine/text/problem.ts';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/hashes.ts';
import type { Catalog } from '../../../engine/policy/catalog.ts';
import { loadPolicy, readPolicy, type LoadedPolicy, type LoadOptions } from '../../../engine/policy/load.ts';
import { Policy } from '../../../engine/policy/policy.ts';
import { invalidPolicy, type PolicyEdit, type PolicyPreview } from '../../protocol/policy.ts';
import type { GateExtensions } from '../ports.ts';
import type { Receipts } from '../receipts/receipts.ts';
import type { Collection } from '../store/collection.ts';
import type { Store } from '../store/store.ts';
import { readTextFile, replaceFile } from '../../system/files.ts';
import { filesIn } from '../../system/paths.ts';
import { pastCalls } from './past-calls.ts';
import { policyDiff, type CatalogFile, type PolicyFiles } from './policy-diff.ts';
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
  #loaded: { policy?: Policy; warnings?: Problem[] } = {};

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

  #check(text: string, options: LoadOptions): LoadedPolicy {
    return loadPolicy(text, { ...this.#options, hosts: this.#parts.extensions().hosts.adapters, ...options });
  }

  /** With no policy accepted, an empty one: no roles and no rules. */
  get current(): Policy {
    const { text } = this;
    return (this.#loaded.policy ??= text === undefined ? new Policy() : readPolicy(text, this.#options));
  }

  /** Empty if the accepted text does not load, which must not keep the founder from accepting another. */
  get warnings(): Problem[] {
    if (this.text === undefined || this.#loaded.warnings) return this.#loaded.warnings ?? [];
    const loaded = this.#check(this.text, { accepted: true });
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

  #readCatalog(path: string, folder = this.#parts.home): CatalogFile {
    const stored = this.#accepted?.catalog;
    const file = resolve(folder, path);
    // After `init` the file may be outside the data folder, so the stored copy stands in for one that is missing.
    return stored?.path === path && !existsSync(file) ? stored : { path, text: readTextFile(file) };
  }

  /** A file that cannot be read counts as edited, and loading it then says why. */
  #isCatalogEdited(): boolean {
    const stored = this.#accepted?.catalog;
    try {
      return stored !== undefined && this.#readCatalog(stored.path).text !== stored.text;
    } catch {
      return true;
    }
  }

  /** Loads a text that is not in force. A relative path to its catalog file starts at `folder`. */
  compile(text: string, folder?: string): LoadedPolicy & { catalog?: CatalogFile } {
    let catalog: CatalogFile | undefined;
    const readCatalog = (path: string): string => (catalog = this.#readCatalog(path, folder)).text;
    return { ...this.#check(text, { readCatalog, tolerated: this.warnings }), catalog };
  }

  /** As `compile`, but a text that does not load is refused. */
  load(text: string): Policy {
    const loaded = this.compile(text);
    if (!loaded.ok) throw invalidPolicy('policy.yaml', loaded.problems);
    return loaded.policy;
  }

  /** The diff to `text`, and what it would have changed in recent calls. */
  async preview(text: string, folder?: string): Promise<PolicyPreview> {
    const loaded = this.compile(text, folder);
    if (!loaded.ok) return { ok: false, problems: loaded.problems };
    const { policy, warnings, catalog } = loaded;
    const { current } = this;
    const diff = policyDiff(this.#accepted, { text, catalog });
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
    const diff = policyDiff(this.#accepted, {
      text,
      catalog: loaded.ok ? loaded.catalog : this.#accepted?.catalog,
    });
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
    this.#loaded = loaded;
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
