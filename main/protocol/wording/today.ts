// Today as text, for the terminal and the phone.
import { plural, visible } from '../text.ts';
import { TODAY_SECTIONS, type SectionName, type Today, type TodayLine } from '../today.ts';
import { zonedTime } from './zoned-time.ts';

interface TextLine {
  /** Safe to show as it is. */
  text: string;
  isHeading?: boolean;
  source?: TodayLine;
}

function lineText({ at, text, detail, tone, receipts }: TodayLine, timezone: string): string {
  const more = receipts && receipts.count > 1 ? ` +${receipts.count - 1}` : '';
  const parts = [at && zonedTime(at, timezone), text, detail].filter(Boolean).join(' · ');
  return visible(`${tone ? '!' : '•'} ${parts}${receipts ? ` [${receipts.first}${more}]` : ''}`);
}

/** With up to `most` lines of each section. */
export function todayLines({ since, timezone, calls, sections }: Today, most = Infinity): TextLine[] {
  const sectionLines = (name: SectionName): TextLine[] => {
    const { summary, lines, omitted } = sections[name];
    const shown = lines.slice(0, most);
    const left = omitted + lines.length - shown.length;
    return [
      { text: visible(`${TODAY_SECTIONS[name]}: ${summary}`), isHeading: true },
      ...shown.map((source) => ({ text: lineText(source, timezone), source })),
      ...(left > 0 ? [{ text: `and ${left} more` }] : []),
    ];
  };
  return [
    { text: `${plural(calls, 'call')} since ${zonedTime(since, timezone, 'with zone')}.` },
    ...(Object.keys(TODAY_SECTIONS) as SectionName[]).flatMap(sectionLines),
  ];
}
