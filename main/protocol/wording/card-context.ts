import type { CallCard } from '../card.ts';
import { formatMoney, visible, visibleJson } from '../text.ts';
import { folderOf } from './card-lead.ts';
import { sandboxText } from './confinement.ts';
import { runLabel, runName } from './run-name.ts';

/** What stands above a call's input in the terminal and on the phone: whose it is, where it runs, and what it costs. */
export function contextLines(card: CallCard): string[] {
  const { profile, origin, workOrder, job, money, preview } = card;
  const run = workOrder && runLabel(runName({ workOrder, origin, job }));
  const lines = [visible([`Profile ${profile}`, origin, run].filter(Boolean).join(' · '))];
  const folder = folderOf(card);
  if (folder) lines.push(`In ${visible(folder)}`);
  if (card.confined) lines.push(`${sandboxText(card.confined)}.`);
  if (card.lastRun) lines.push(visible(card.lastRun));
  if (money?.perDay) {
    const [spent, limit] = [money.spentToday, money.perDay].map((sum) => formatMoney(sum, money.currency));
    lines.push(`${spent} of ${limit} used today.`);
  }
  if (preview) lines.push(visible(preview.action), ...(preview.argv ? [visibleJson(preview.argv)] : []));
  return lines;
}
