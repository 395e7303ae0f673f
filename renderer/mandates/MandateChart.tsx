// One line for each kind of rule. Bars on the left are what the job may do, and marks on the right are its drift.
import { useState, type CSSProperties, type ReactNode } from 'react';
import type { DriftView, JobDetail, RuleView, Track } from '../../main/protocol/mandates.ts';
import { plural, visible } from '../../main/protocol/text.ts';
import { AgentText, hashOf } from '../ui/index.ts';
import { FAMILY_NAMES } from './tags.tsx';
import './chart.css';

const BARS_SHOWN = 36;
const MARKS_SHOWN = 5;
const STATE_ORDER = ['allowed', 'removed', 'added'];
const TRACK_NAMES = { tools: 'Tools', paths: 'Paths', commands: 'Commands', hosts: 'Hosts' };

interface TrackProps {
  track: Track;
  /** How often the most used rule was seen. It gets the tallest bar. */
  most: number;
  onPoint: (caption: string | undefined) => void;
}

const ruleCaption = ({ family, text, evidence }: RuleView): string =>
  `${FAMILY_NAMES[family]} ${text}${evidence && ` · ${evidence}`}`;

const markCaption = ({ id, state, action, call }: DriftView): string =>
  `#${id}, ${state === 'widened' ? state : action}: ${call}`;

function RuleBars({ track: { rules }, most, onPoint }: TrackProps): ReactNode {
  const shown = rules
    .toSorted((first, second) => second.seen - first.seen)
    .slice(0, BARS_SHOWN)
    .sort((first, second) => STATE_ORDER.indexOf(first.state) - STATE_ORDER.indexOf(second.state));
  return (
    <div className="chart-rules" aria-hidden>
      {shown.map((rule) => (
        <span
          key={`${rule.family} ${rule.text}`}
          className={`chart-bar chart-${rule.state}`}
          style={{ '--evidence': rule.seen / most } as CSSProperties}
          onPointerEnter={() => onPoint(ruleCaption(rule))}
          onPointerLeave={() => onPoint(undefined)}
        />
      ))}
    </div>
  );
}

function DriftMarks({ track: { drift }, onPoint }: Omit<TrackProps, 'most'>): ReactNode {
  const shown = drift.slice(-MARKS_SHOWN);
  return (
    <div className="chart-drift">
      {shown.map((item) => (
        <a
          key={item.id}
          className={item.state === 'widened' ? 'chart-mark chart-widened' : 'chart-mark'}
          href={hashOf({ screen: 'drift', id: item.job.key })}
          aria-label={visible(markCaption(item))}
          onPointerEnter={() => onPoint(markCaption(item))}
          onFocus={() => onPoint(markCaption(item))}
          onPointerLeave={() => onPoint(undefined)}
          onBlur={() => onPoint(undefined)}
        >
          #{item.id}
        </a>
      ))}
      {drift.length > shown.length && <span className="chart-more">+{drift.length - shown.length}</span>}
    </div>
  );
}

function tallyOf({ rules }: Track): string {
  const pending = rules.filter(({ state }) => state === 'added').length;
  const allowed = rules.length - pending;
  if (pending === 0) return allowed === 0 ? 'no rules' : `${allowed} allowed`;
  return allowed === 0 ? `${pending} pending` : `${allowed} allowed, ${pending} new`;
}

const LEGEND = [
  ['chart-bar chart-allowed', 'Allowed, as tall as its evidence'],
  ['chart-bar chart-added', 'Pending'],
  ['chart-mark', 'Outside the mandate'],
  ['chart-mark chart-widened', 'Widened'],
];

export function MandateChart({ job: { tracks, mode } }: { job: JobDetail }): ReactNode {
  const [caption, setCaption] = useState<string>();
  const rules = tracks.flatMap((track) => track.rules);
  const most = rules.reduce((highest, { seen }) => Math.max(highest, seen), 1);
  return (
    <figure className={`chart chart-${mode}`} aria-label={`Chart of ${plural(rules.length, 'rule')}`}>
      <div className="chart-tracks">
        {tracks.map((track) => (
          <div key={track.name} className="chart-track">
            <div className="chart-name stack">
              <strong>{TRACK_NAMES[track.name]}</strong>
              <span className="muted small">{tallyOf(track)}</span>
            </div>
            <RuleBars track={track} most={most} onPoint={setCaption} />
            <DriftMarks track={track} onPoint={setCaption} />
          </div>
        ))}
      </div>
      <figcaption className="chart-caption muted small">
        {LEGEND.map(([className, meaning]) => (
          <span key={meaning} className="chart-key line">
            <span className={className} />
            {meaning}
          </span>
        ))}
        {caption !== undefined && (
          <span className="chart-pointed truncate">
            <AgentText text={caption} />
          </span>
        )}
      </figcaption>
    </figure>
  );
}
