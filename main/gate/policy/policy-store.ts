import { copyFileSync, existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Problem } from '../../../engine/document.ts';
import { messageOf } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/json.ts';
import { Catalog } from '../../../engine/policy/catalog.ts';
import { loadPolicy, type LoadedPolicy } from '../../../engine/policy/load.ts';
import { Policy } from '../../../engine/policy/policy.ts';
import { replay } from '../../../engine/policy/replay.ts';
import { invalidPolicy, type PolicyEdit, type PolicyPreview } from '../../protocol/policy.ts';
import type { ToolSource } from '../ports.ts';
import type { Receipts } from '../receipts/receipts.ts';
import type { Collection } from '../store/collection.ts';
import type { Store } from '../store/store.ts';
import { readTextFile, replaceFile } from '../../system/files.ts';
import { pastCalls } from './past-calls.ts';
import { filesIn } from '../../system/paths.ts';
import { textDiff } from '../../system/text-diff.ts';

interface Accepted {
  text: string;
  /** The catalog file as it was when accepted, so that editing it changes nothing either. */
  catalog?: { path: string; text: string };
}

export type { PolicyPreview };

interface KeeperParts {
  home: string;
  store: Store;
  receipts: Receipts;
  toolSources(): ToolSource[];
  /** `accepted` is false when only the synced catalog has changed. */
  onChange(accepted: boolean): void;
}

function verbLines(catalog: Accepted['catalog']): string {
  const verbs = catalog ? Object.entries(Catalog.parse(catalog.text).verbs) : [];
  return verbs
    .map(([tool, verb]) => `${tool}: ${verb}\n`)
    .sort()
    .join('');
}

/** The policy in force is the text that the founder accepted, in the store. policy.yaml only proposes. */
export class PolicyKeeper {
  readonly path: string;
  readonly #parts: KeeperParts;
  readonly #stored: Collection<Accepted>;
  #accepted: Accepted | undefined;
  #synced: Catalog | undefined;
  #localToolkits: string[] = [];
  #loaded: { policy: Policy; warnings: Problem[] } | undefined;

  constructor(parts: KeeperParts) {
    this.#parts = parts;
    this.path = filesIn(parts.home).policy;
    this.#stored = parts.store.collection('policy');
    this.#accepted = this.#stored.get('accepted');
  }

  /** Undefined if the accepted text no longer loads, which must not keep the founder from accepting another. */
  #loadAccepted(): { policy: Policy; warnings: Problem[] } | undefined {
    try {
      return this.#load();
    } catch {
      return undefined;
    }
  }

  #load(): { policy: Policy; warnings: Problem[] } {
    if (this.#loaded) return this.#loaded;
    if (!this.#accepted) return (this.#loaded = { policy: new Policy(), warnings: [] });
    const { text, catalog } = this.#accepted;
    const loaded = loadPolicy(text, {
      synced: this.#synced,
      localToolkits: this.#localToolkits,
      readCatalog: () => catalog?.text ?? '',
      accepted: true,
    });
    if (!loaded.ok) throw new Error(`the accepted policy no longer loads (${loaded.problems[0]?.message})`);
    return (this.#loaded = loaded);
  }

  /** With no policy accepted, an empty one: no roles and no rules. */
  get current(): Policy {
    return this.#load().policy;
  }

  get warnings(): Problem[] {
    return this.#load().warnings;
  }

  get text(): string | undefined {
    return this.#accepted?.text;
  }

  get syncedCatalog(): Catalog | undefined {
    return this.#synced;
  }

  useSyncedCatalog(catalog: Catalog | undefined): void {
    this.#synced = catalog;
    this.#loaded = undefined;
    this.#parts.onChange(false);
  }

  /** The toolkits that a grant may name although the policy does not declare them. */
  useLocalToolkits(names: string[]): void {
    this.#localToolkits = names;
    this.#loaded = undefined;
  }

  /** `folder` is where a catalog file's path starts. */
  compile(text: string, folder = this.#parts.home): LoadedPolicy & Pick<Accepted, 'catalog'> {
    let catalog: Accepted['catalog'];
    const readCatalog = (path: string): string => {
      const pinned = this.#accepted?.catalog;
      const file = resolve(folder, path);
      // `init` reads the file beside the policy that it is given, which need not be in the data folder.
      catalog = pinned?.path === path && !existsSync(file) ? pinned : { path, text: readTextFile(file) };
      return catalog.text;
    };
    const options = {
      synced: this.#synced,
      localToolkits: this.#localToolkits,
      readCatalog,
      tolerated: this.#loadAccepted()?.warnings,
    };
    return { ...loadPolicy(text, options), catalog };
  }

  #diffTo(text: string, catalog: Accepted['catalog']): string {
    const before = this.#accepted?.catalog;
    const verbs =
      before?.text === catalog?.text
        ? ''
        : textDiff(catalog?.path ?? 'catalog', verbLines(before), verbLines(catalog));
    return textDiff('policy.yaml', this.text ?? '', text) + verbs;
  }

  /** The diff to `text`, and what it would have changed in recent calls. */
  async preview(text: string, folder?: string): Promise<PolicyPreview> {
    const loaded = this.compile(text, folder);
    if (!loaded.ok) return { ok: false, problems: loaded.problems };
    const { policy, warnings, catalog } = loaded;
    const calls = await pastCalls(this.#parts.receipts, this.#parts.toolSources(), [this.current, policy]);
    return {
      ok: true,
      diff: this.#diffTo(text, catalog),
      warnings,
      ...replay(calls, this.current, policy),
    };
  }

  get edit(): PolicyEdit | undefined {
    if (!existsSync(this.path)) return undefined;
    let text: string;
    try {
      text = readTextFile(this.path);
    } catch (error) {
      return { text: '', hash: '', diff: '', problems: [{ line: 1, message: messageOf(error) }] };
    }
    if (text === this.text && !this.#accepted?.catalog) return undefined;
    const loaded = this.compile(text);
    const diff = this.#diffTo(text, loaded.ok ? loaded.catalog : this.#accepted?.catalog);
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

  /** An edit that is overwritten is kept beside the file. */
  #write(text: string): void {
    const { edit } = this;
    if (edit?.text === text) return;
    if (edit && edit.text !== this.text) copyFileSync(this.path, `${this.path}.unaccepted`);
    replaceFile(this.path, text);
  }
}
