import { useState, type ReactNode } from 'react';
import { Loaded, useCommand } from '../ui/index.ts';
import { ChangeDialog, type Change } from './ChangeDialog.tsx';
import type { PlacedRule } from './proposal.ts';
import { RuleDialog } from './RuleDialog.tsx';
import { RuleList } from './RuleList.tsx';
import { SafeguardSwitches } from './SafeguardSwitches.tsx';
import { scopeOf, type Scope } from './settings.ts';
import { TryIt } from './TryIt.tsx';

/** The safeguards and rules in force, with a box in which to try them. */
export function Safeguards(): ReactNode {
  const query = useCommand('safeguards.show', {});
  const [role, setRole] = useState<string>();
  const [change, setChange] = useState<Change>();
  const [form, setForm] = useState<{ from?: PlacedRule }>();

  return (
    <Loaded query={query}>
      {(view) => {
        const scope: Scope = scopeOf(view, role) ?? view.everyone;
        return (
          <div className="safeguards">
            <div className="stack gap-4">
              <SafeguardSwitches view={view} scope={scope} onShowRole={setRole} onChange={setChange} />
              <RuleList view={view} scope={scope} onEdit={(from) => setForm({ from })} onChange={setChange} />
            </div>
            <div className="stack gap-3">
              <TryIt roles={view.roles.map(({ name }) => name)} shownRole={scope.role} />
              <aside className="safeguard-limits muted small stack gap-1" aria-label="Limits of safeguards">
                <p>
                  <strong>This is not a sandbox.</strong> Safeguards and your rules read what a call says it
                  will do. A program that it starts can do more, unless its role or job is confined.
                </p>
                <p>
                  An app’s tool that the catalog or the YAML lists follows its verb instead. For a role that
                  may not ship, “Ask me” denies the call.
                </p>
              </aside>
            </div>
            {change && <ChangeDialog {...change} onClose={() => setChange(undefined)} />}
            {form && (
              <RuleDialog view={view} {...form} role={scope.role} onClose={() => setForm(undefined)} />
            )}
          </div>
        );
      }}
    </Loaded>
  );
}
