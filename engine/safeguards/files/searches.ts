// What a search looks for, and which files it passes over. Self-protection assumes that it reads them all.
import type { Call } from '../../call.ts';
import type { Disk } from '../../effects/disk.ts';
import type { ProgramRun } from '../../effects/effects.ts';
import { optionTable, readArguments } from '../../effects/options.ts';
import { expandHome, nameOf } from '../../effects/paths.ts';
import { itemsOf } from './path-table.ts';
import type { Skips } from './skips.ts';
import type { Touch } from './touch.ts';

type Search = Pick<Touch, 'skips' | 'sought'>;

const OPTIONS =
  optionTable(`-efABCmgtTM= --regexp= --include= --exclude= --exclude-dir= --glob= --iglob= --type=
  --type-not= --context= --max-count=`);
const RIPGREP_FOLDERS = itemsOf('/usr/bin, /usr/local/bin, /opt/homebrew/bin, ~/.local/bin, ~/.cargo/bin');
const READS_IGNORED = /^(?:-u|--unrestricted|--no-ignore.*|--ignore-file)$/;
const PLAIN_WILDCARD = /^[\w.*-]+$/;

const hasRipgrep = (disk: Disk): boolean =>
  RIPGREP_FOLDERS.some((folder) => disk.locate(`${expandHome(folder, disk.home)}/rg`).kind === 'file');

function ofRun({ program, argv }: ProgramRun): Search {
  // Git shows only the files that it tracks.
  if (program === 'git') return argv.includes('--no-index') ? {} : { skips: { ignored: true } };
  if (!/^(?:[ef]?grep|rg|tar|rsync)$/.test(program)) return {};
  const { options, operands, has, values } = readArguments(argv.slice(1), OPTIONS);
  const searches = program !== 'tar' && program !== 'rsync';
  const sought = searches
    ? has('-e', '--regexp')
      ? values('-e', '--regexp')
      : operands.slice(0, 1)
    : undefined;
  const skips: Skips = {};
  // A later pattern can take back in what an earlier one leaves out.
  const excluded = has('--include') ? [] : values('--exclude');
  if (program === 'rg') {
    excluded.push(...values('-g', '--glob').flatMap((glob) => (glob.startsWith('!') ? glob.slice(1) : [])));
    if (!options.some(({ name }) => READS_IGNORED.test(name))) skips.ignored = true;
    if (!has('--hidden', '-.', '-u', '--unrestricted', '-t', '--type')) skips.hidden = true;
  }
  const names = excluded.filter((pattern) => PLAIN_WILDCARD.test(pattern));
  return { sought, skips: names.length > 0 ? { ...skips, names } : skips };
}

/** A tool that skips hidden folders searches with ripgrep where that is installed, and otherwise with grep. */
function ofTool({ action }: Call, disk: Disk): Search {
  if (action.kind !== 'search') return {};
  const sought = [action.pattern];
  if (!action.skipsHiddenFolders) return { sought, skips: { ignored: true } };
  return { sought, skips: hasRipgrep(disk) ? { hidden: true, ignored: true } : {} };
}

/** `src/*.ts` selects only files that are named `*.ts`. */
const lastPartOf = (glob: string): string => (/\{[^}]*\//.test(glob) ? '*' : nameOf(glob) || '*');

/** Adds what is known of the search, if the touch is one. */
export function withSearch(touch: Touch, call: Call, disk: Disk): Touch {
  const { act, descent, run } = touch;
  if (!descent || (act !== 'read' && act !== 'send')) return touch;
  const { skips, sought } = run ? ofRun(run) : ofTool(call, disk);
  if (!skips) return touch;
  const selected = descent.names?.filter((glob) => !glob.startsWith('!')).map(lastPartOf) ?? [];
  // Ripgrep reads a file that a glob selects even if it is hidden or ignored.
  if (selected.length > 0) return { ...touch, sought, descent: { ...descent, names: selected } };
  return { ...touch, sought, ...(Object.keys(skips).length > 0 && { skips }) };
}
