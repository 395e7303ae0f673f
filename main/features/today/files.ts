// The files that calls named as created, changed or deleted. What a script does by itself is not among them.
import { capitalised } from '../../../engine/safeguards/sentences.ts';
import { listOf } from '../../../engine/text/list.ts';
import { plural } from '../../../engine/text/visible.ts';
import { isFileUse, shownPath } from '../../protocol/effects.ts';
import { entryIn, ReceiptGroup, sentences, wasStarted, whoCalled, type Tally } from './tally.ts';

const VERBS = new Map([
  ['create', 'created'],
  ['change', 'changed'],
  ['delete', 'deleted'],
]);

interface FileTally {
  path: string;
  text: string;
  verbs: Set<string>;
  callers: Set<string>;
  receipts: ReceiptGroup;
  /** Some call that named it did not fail. */
  isCertain?: boolean;
}

export function filesTally(since: number): Tally {
  const files = new Map<string, FileTally>();
  return {
    note(receipt, at) {
      const { effects = [], home = '', outcome } = receipt;
      // A command that fails may have changed files first. A tool that fails to write one has not.
      if (!wasStarted(receipt) || (outcome === 'error' && receipt.tool !== 'terminal')) return;
      const touched = new Set<FileTally>();
      for (const { does, path, descent } of effects.filter(isFileUse)) {
        const verb = VERBS.get(does);
        if (!verb) continue;
        const text = `${descent ? 'Files in ' : ''}${shownPath(path, { home })}`;
        const make = (): FileTally => ({
          path,
          text,
          verbs: new Set(),
          callers: new Set(),
          receipts: new ReceiptGroup(),
        });
        const file = entryIn(files, [text], make);
        file.verbs.add(verb);
        file.callers.add(whoCalled(receipt));
        file.isCertain ||= outcome !== 'error';
        touched.add(file);
      }
      for (const file of touched) file.receipts.add(receipt, at);
    },
    result: () => ({
      summary: files.size > 0 ? plural(files.size, 'path') : 'none',
      lines: [...files.values()].map(({ path, text, verbs, callers, receipts, isCertain }) => ({
        text,
        detail: sentences(
          capitalised(`${isCertain ? '' : 'perhaps '}${listOf([...verbs])} by ${listOf([...callers])}`),
          !isCertain && 'The command failed',
        ),
        ...receipts.leadTo({ path, since }),
      })),
    }),
  };
}
