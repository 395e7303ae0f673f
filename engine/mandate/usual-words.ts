// One spelling for the ways in which a model writes the same command.
import type { Disk } from '../effects/disk.ts';
import type { ProgramRun } from '../effects/effects.ts';
import { essentialWords } from '../effects/programs/viewers.ts';
import { quote } from '../text/words.ts';

const FILE_NAME = /^\w[\w.-]*(?:\/\w[\w.-]*)*(?<=\.[a-z]\w*)$/i;

/** `./a/b.csv` and `/workdir/a/b.csv` are `a/b.csv`. A bare name may be a package's, so it has to be a file. */
function shortened(word: string, folder: string, disk: Disk): string {
  const start = ['./', `${folder}/`].find((prefix) => word.startsWith(prefix));
  const rest = word.slice(start?.length);
  if (!start || rest.length > 200 || !FILE_NAME.test(rest)) return word;
  return rest.includes('/') || disk.locate(`${folder}/${rest}`).kind === 'file' ? rest : word;
}

const quoteAroundSlot = (word: string): string =>
  word
    .split('<n>')
    .map((part) => part && quote(part))
    .join('<n>') || quote(word);

/** Quoted for a shell, as `run.spelled` is. */
export function usualWords({ argv, spelled, folder }: ProgramRun, disk: Disk): string[] {
  const isLiteral = argv.every((word, index) => quote(word) === spelled[index] && !word.includes('<n>'));
  const essential = isLiteral ? essentialWords(argv) : undefined;
  const [program = '', ...args] = essential?.map(quoteAroundSlot) ?? spelled;
  return [program === 'python' ? 'python3' : program, ...args.map((word) => shortened(word, folder, disk))];
}
