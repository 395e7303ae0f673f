import { useEffect, useRef, type ReactNode } from 'react';
import type { Grid } from '../../main/protocol/arcade.ts';
import { RoleToolkits } from '../tools/RoleToolkits.tsx';
import { AgentText, classes, ConfinementTag, useCommand } from '../ui/index.ts';
import { ConnectionCell } from './ConnectionCell.tsx';
import './roles.css';

export function RoleGrid(props: { grid: Grid; shown?: string; hasKey: boolean }): ReactNode {
  const { grid, shown, hasKey } = props;
  const toolkits = useCommand('tools.byRole', {}).data ?? [];
  const summaries = useCommand('status', {}).data?.roles ?? [];
  const shownRow = useRef<HTMLTableRowElement>(null);
  useEffect(() => void shownRow.current?.scrollIntoView({ block: 'nearest' }), [shown]);

  return (
    <div className="panel roles-grid" role="region" aria-label="Roles and their apps" tabIndex={0}>
      <table className="table">
        <thead>
          <tr>
            <th scope="col">Role</th>
            {grid.apps.map(({ name, title }) => (
              <th key={name} scope="col">
                <AgentText text={title} />
              </th>
            ))}
            {grid.apps.length === 0 && <th scope="col">Granted</th>}
            {toolkits.length > 0 && <th scope="col">Servers and programs</th>}
          </tr>
        </thead>
        <tbody>
          {grid.roles.map((role) => (
            <tr
              key={role.name}
              ref={role.name === shown ? shownRow : undefined}
              className={classes(role.name === shown && 'roles-shown')}
            >
              <th scope="row">
                <AgentText text={role.name} />
                <span className="roles-note muted small">
                  <AgentText text={role.principal} code />
                </span>
                <ConfinementTag confinement={summaries.find(({ name }) => name === role.name)?.confinement} />
                {role.approval === 'mandate' && (
                  <span className="roles-note muted small">Ships with no card</span>
                )}
              </th>
              {grid.apps.map((app) => {
                const cell = role.cells.find((each) => each.app === app.name);
                return (
                  <td key={app.name}>
                    {cell ? (
                      <ConnectionCell {...{ grid, role, app, cell, hasKey }} />
                    ) : (
                      <span className="muted" role="img" aria-label="No grant" title="No grant">
                        –
                      </span>
                    )}
                  </td>
                );
              })}
              {grid.apps.length === 0 && (
                <td>
                  <AgentText
                    text={
                      role.granted.map((name) => (name === '*' ? 'every app' : name)).join(', ') || 'Nothing'
                    }
                  />
                </td>
              )}
              {toolkits.length > 0 && (
                <td>
                  <RoleToolkits toolkits={toolkits} role={role.name} />
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
