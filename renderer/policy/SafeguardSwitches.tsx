import { Fragment, type ReactNode } from 'react';
import {
  SAFEGUARD_WORDS,
  SAFEGUARDS,
  type Safeguard,
  type SafeguardsView,
  type Setting,
} from '../../main/protocol/safeguards.ts';
import { visible } from '../../main/protocol/text.ts';
import { Button, Panel, SelectField } from '../ui/index.ts';
import type { Change } from './ChangeDialog.tsx';
import { SettingSwitch } from './SettingSwitch.tsx';
import { SETTING_WORDS, whomOptions, type Scope } from './settings.ts';

const ROLES_NAMED = 4;

interface SwitchesProps {
  view: SafeguardsView;
  scope: Scope;
  onShowRole: (role: string | undefined) => void;
  onChange: (change: Change) => void;
}

type RowProps = SwitchesProps & { kind: Safeguard };

function DifferingRoles({ view, kind, onShowRole }: RowProps): ReactNode {
  const roles = view.roles.filter(({ inEffect }) => inEffect[kind] !== view.everyone.inEffect[kind]);
  if (roles.length === 0) return null;
  return (
    <p className="small wrap-anywhere">
      Differs for{' '}
      {roles.slice(0, ROLES_NAMED).map(({ name, inEffect }, index) => (
        <Fragment key={name}>
          {index > 0 && ', '}
          <Button variant="link" onClick={() => onShowRole(name)}>
            {visible(name)}
          </Button>{' '}
          ({SETTING_WORDS[inEffect[kind]].label})
        </Fragment>
      ))}
      {roles.length > ROLES_NAMED && ` and ${roles.length - ROLES_NAMED} more`}
    </p>
  );
}

function SafeguardRow(props: RowProps): ReactNode {
  const { view, scope, kind, onChange } = props;
  const { title, examples } = SAFEGUARD_WORDS[kind];
  const { role } = scope;
  const isOwn = scope.own[kind] !== undefined;
  const set = (setting: Setting | null): void =>
    onChange({
      title: 'Change this safeguard?',
      label: 'Save the change',
      intent: { kind: 'set', role, safeguard: kind, setting },
    });

  return (
    <li className="policy-row line gap-4">
      <div className="grow">
        <h3>{title}</h3>
        <p className="muted small">{examples}</p>
        {role === undefined && <DifferingRoles {...props} />}
      </div>
      <div className="setting-cell stack">
        <SettingSwitch label={title} value={scope.inEffect[kind]} isImplied={!isOwn} onChoose={set} />
        {!isOwn && <p className="muted small">{role === undefined ? 'Not set' : 'Follows everyone'}</p>}
        {isOwn && role !== undefined && (
          <Button variant="link" className="small" onClick={() => set(null)}>
            Follow everyone ({SETTING_WORDS[view.everyone.inEffect[kind]].label})
          </Button>
        )}
      </div>
    </li>
  );
}

export function SafeguardSwitches(props: SwitchesProps): ReactNode {
  const { view, scope, onShowRole } = props;
  const chooser = view.roles.length > 0 && (
    <>
      <span aria-hidden="true" className="muted">
        for
      </span>
      <SelectField
        hideLabel
        label="Show the safeguards and rules for"
        className="scope-field"
        value={scope.role ?? ''}
        options={whomOptions(view)}
        onChange={(role) => onShowRole(role || undefined)}
      />
    </>
  );
  return (
    <Panel flush title="Safeguards" description="What happens to a call that…" actions={chooser}>
      <ul className="plain-list">
        {SAFEGUARDS.map((kind) => (
          <SafeguardRow key={kind} {...props} kind={kind} />
        ))}
      </ul>
    </Panel>
  );
}
