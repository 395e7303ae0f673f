import type { ReactNode } from 'react';
import { visible } from '../../main/protocol/text.ts';
import { Loaded, Panel, useCommand } from '../ui/index.ts';

export function GapsSection(): ReactNode {
  const query = useCommand('status.gaps', {});
  return (
    <Panel
      title="What is not covered"
      description="Only confined shell commands are in a sandbox. Other code that runs as you can get around Countersign."
    >
      <Loaded query={query}>
        {(gaps) =>
          gaps.length === 0 ? (
            <p className="muted">No other gap was found.</p>
          ) : (
            <ul className="setup-gaps">
              {gaps.map((gap, index) => (
                <li key={index}>{visible(gap)}</li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Panel>
  );
}
