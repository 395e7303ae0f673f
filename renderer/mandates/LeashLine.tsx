// One line for each kind of rule. Inside the fence stands what the job may do; beyond it, what it tried.
import { useState, type CSSProperties, type ReactNode } from 'react';
import { plural, visible } from '../../main/protocol/text.ts';
import { AgentText, hashOf } from '../ui/index.ts';
import { FAMILY_NAMES } from './tags.tsx';
import type { DriftView, JobDetail, RuleView, Track } from './types.ts';
import './leash.css';

const BARS_SHOWN = 36;
const MARKS_SHOWN = 5;
const STATE_ORDER = ['allowed', 'removed', 'added'];
const TRACK_NAMES = { tools: 'Tools', paths: 'Paths', commands: 'Commands', hosts: 'Hosts' };

interface TrackProps {
  track: Track;
  /** The evidence of the best-attested rule. */
  most: number;
  onPoint: (caption: string | undefined) => void;
}

const ruleCaption = ({ family, text, evidence }: RuleView): string =>
  `${FAMILY_NAMES[family]} ${text}${evidence && ` · ${evidence}`}`;

const markCaption = ({ id, state, action, call }: DriftView): string =>
  `#${id}, ${state === 'widened' ? state : action}: ${call}`;

function Yard({ track: { rules }, most, onPoint }: TrackProps): ReactNode {
  const shown = rules
    .toSorted((first, second) => second.seen - first.seen)
    .slice(0, BARS_SHOWN)
    .sort((first, second) => STATE_ORDER.indexOf(first.state) - STATE_ORDER.indexOf(second.state));
  return (
    <div className="leash-yard" aria-hidden>
      {shown.map((rule) => (
        <span
          key={`${rule.family} ${rule.text}`}
          className={`leash-bar leash-${rule.state}`}
          style={{ '--evidence': rule.seen / most } as CSSProperties}
          onPointerEnter={() => onPoint(ruleCaption(rule))}
          onPointerLeave={() => onPoint(undefined)}
        />
      ))}
    </div>
  );
}

function Beyond({ track: { drift }, onPoint }: Omit<TrackProps, 'most'>): ReactNode {
  const shown = drift.slice(-MARKS_SHOWN);
  return (
    <div className="leash-beyond">
      {shown.map((item) => (
        <a
          key={item.id}
          className={item.state === 'widened' ? 'leash-mark leash-widened' : 'leash-mark'}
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
      {drift.length > shown.length && <span className="leash-more">+{drift.length - shown.length}</span>}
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
  ['leash-bar leash-allowed', 'Allowed, as tall as its evidence'],
  ['leash-bar leash-added', 'Pending'],
  ['leash-mark', 'Outside the mandate'],
  ['leash-mark leash-widened', 'Widened'],
];

export function LeashLine({ job: { tracks, mode } }: { job: JobDetail }): ReactNode {
  const [caption, setCaption] = useState<string>();
  const rules = tracks.flatMap((track) => track.rules);
  const most = rules.reduce((highest, { seen }) => Math.max(highest, seen), 1);
  return (
    <figure className={`leash leash-${mode}`} aria-label={`Leash Line of ${plural(rules.length, 'rule')}`}>
      <div className="leash-tracks">
        {tracks.map((track) => (
          <div key={track.name} className="leash-track">
            <div className="leash-name">
              <strong>{TRACK_NAMES[track.name]}</strong>
              <span className="muted small">{tallyOf(track)}</span>
            </div>
            <Yard track={track} most={most} onPoint={setCaption} />
            <Beyond track={track} onPoint={setCaption} />
          </div>
        ))}
      </div>
      <figcaption className="leash-caption muted small">
        {LEGEND.map(([className, meaning]) => (
          <span key={meaning} className="leash-key">
            <span className={className} />
            {meaning}
          </span>
        ))}
        {caption !== undefined && (
          <span className="leash-pointed truncate">
            <AgentText text={caption} />
          </span>
        )}
      </figcaption>
    </figure>
  );
}
