// A job's rules and drift as a chart, for a terminal or a chat.
// Every mark has its own shape, so colour adds nothing that is needed.
import { styleText } from 'node:util';
import type { DriftView, JobDetail, RuleView, Track } from '../../../protocol/mandates.ts';
import { clip, plural, visible } from '../../../protocol/text.ts';

type Style = Parameters<typeof styleText>[0];
type Paint = (style: Style, text: string) => string;

const BARS = '▂▃▄▅▆▇█';
/** The width of the part of a line that shows the rules. */
const BAND = 16;
const MARKS_SHOWN = 5;
const RULES_NAMED = 3;

const isWidened = ({ state }: DriftView): boolean => state === 'widened';
const allowedIn = ({ rules }: Track): RuleView[] => rules.filter(({ state }) => state !== 'added');
const bySeen = (rules: RuleView[]): RuleView[] => rules.toSorted((first, second) => second.seen - first.seen);

function band(track: Track, paint: Paint): string {
  const allowed = bySeen(allowedIn(track));
  const pending = Math.min(track.rules.length - allowed.length, allowed.length > 0 ? BAND / 4 : BAND);
  const room = BAND - pending;
  const most = Math.max(1, allowed[0]?.seen ?? 0);
  const bars = allowed
    .slice(0, room)
    .map(({ seen }) => BARS.charAt(Math.round((seen / most) * (BARS.length - 1))))
    .map((bar) => bar.repeat(allowed.length * 2 <= room ? 2 : 1))
    .join('');
  return `▕${paint('green', bars)}${paint('yellow', '◆'.repeat(pending))}${paint('dim', '─'.repeat(room - bars.length))}┃`;
}

function marks({ drift }: Track): { text: string; style: Style }[] {
  const shown = drift.slice(-MARKS_SHOWN).map((item) => {
    const [mark, style] = isWidened(item) ? (['△', 'yellow'] as const) : (['▼', 'red'] as const);
    return { text: `${mark}#${item.id}`, style };
  });
  const hidden = drift.length - shown.length;
  return hidden > 0 ? [{ text: `+${hidden}`, style: 'dim' }, ...shown] : shown;
}

function tally(track: Track): string {
  const allowed = allowedIn(track).length;
  const open = track.drift.filter((item) => !isWidened(item));
  const blocked = open.filter(({ action }) => action === 'blocked').length;
  const others = {
    pending: track.rules.length - allowed,
    blocked,
    'outside it': open.length - blocked,
    widened: track.drift.length - open.length,
  };
  const counts = Object.entries(others).flatMap(([name, count]) => (count > 0 ? [`${count} ${name}`] : []));
  return [`${allowed} allowed`, ...counts].join(' · ');
}

export function mandateChart(job: JobDetail, colour: boolean): string[] {
  const paint: Paint = (style, text) =>
    colour && text ? styleText(style, text, { validateStream: false }) : text;
  const { tracks, approved, pending } = job;
  const widthOf = (track: Track): number =>
    marks(track).reduce((width, { text }) => width + text.length + 1, 0);
  const widest = Math.max(...tracks.map(widthOf));
  const last = tracks.flatMap(({ drift }) => drift).sort((first, second) => second.id - first.id)[0];
  const heading = [
    paint('bold', `MANDATE ▸ ${visible(job.name)}`),
    approved
      ? `v${approved.version} ${paint('dim', `sha256:${approved.sha256.slice(0, 12)}`)}`
      : 'no mandate',
    job.mode === 'enforce' ? paint(['bold', 'green'], 'ENFORCING') : paint(['bold', 'yellow'], 'OBSERVING'),
    ...(pending ? [paint('yellow', `v${pending.version} pending`)] : []),
  ];
  const evidence = tracks.flatMap(({ name, rules }) => {
    const top = bySeen(rules.filter(({ seen }) => seen > 0)).slice(0, RULES_NAMED);
    const named = top.map(({ text, seen }) => `${clip(visible(text), 40)} ${seen}x`);
    return top.length > 0 ? [paint('dim', `${name}: ${named.join(', ')}`)] : [];
  });
  return [
    heading.join('  '),
    ...tracks.map((track) => {
      const notches = marks(track).map(({ text, style }) => ` ${paint(style, text)}`);
      return `${track.name.padEnd(9)}${band(track, paint)}${notches.join('')}${' '.repeat(widest - widthOf(track))}  ${tally(track)}`;
    }),
    ...evidence,
    `${plural(job.runs, 'run')} observed${last ? ` · last drift #${last.id}: ${clip(visible(last.call), 80)}` : ''}`,
  ];
}
