import { Fragment, type ReactNode } from 'react';
import type { Json, JsonObject } from '../../main/protocol/call.ts';
import { visibleJson } from '../../main/protocol/text.ts';
import { AgentText } from './text.tsx';

/** A string reads as prose and anything else as JSON, so that "5" and 5 do not look alike. */
function Value({ value }: { value: Json }): ReactNode {
  if (typeof value === 'string' && value.trim() !== '') return <AgentText text={value} lines />;
  const compact = visibleJson(value);
  return <span className="input-json">{compact.length <= 60 ? compact : visibleJson(value, 2)}</span>;
}

/** The whole of a call's input. Nothing is clipped or folded, and long lines wrap. */
export function InputView({ input }: { input: JsonObject }): ReactNode {
  const members = Object.entries(input);
  if (members.length === 0) return <p className="muted">No input.</p>;
  return (
    <dl className="input-view">
      {members.map(([key, value]) => (
        <Fragment key={key}>
          <dt>
            <AgentText text={key} />
          </dt>
          <dd>
            <Value value={value} />
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}
