import type { ReactNode } from 'react';
import { runLabel } from '../../main/protocol/wording/run-name.ts';
import { visible } from '../../main/protocol/text.ts';
import { Button, Row, SearchField, SelectField, useCommand, useRunName } from '../ui/index.ts';
import { PERIODS, SHOWN, type Choices } from './filters.ts';

function optionsOf<Key extends string>(
  table: Record<Key, { label: string }>,
): { value: Key; label: string }[] {
  return (Object.keys(table) as Key[]).map((value) => ({ value, label: table[value].label }));
}

const anyOf = (noun: string, names: string[]): { value: string; label: string }[] => [
  { value: '', label: `Any ${noun}` },
  ...names.map((name) => ({ value: name, label: name })),
];

function WorkOrderChoice({ workOrder, onClear }: { workOrder: string; onClear: () => void }): ReactNode {
  const name = useRunName({ workOrder });
  return (
    <Button icon="close" title="Show every work order" onClick={onClear}>
      Work order {visible(runLabel(name, 36))}
    </Button>
  );
}

export function FilterBar(props: {
  choices: Choices;
  onChange: (change: Partial<Choices>) => void;
}): ReactNode {
  const { choices, onChange } = props;
  const roles = useCommand('status', {}).data?.roles.map(({ name }) => name) ?? [];
  return (
    <Row>
      <SearchField label="Search receipts" value={choices.text} onChange={(text) => onChange({ text })} />
      {choices.workOrder !== undefined && (
        <WorkOrderChoice workOrder={choices.workOrder} onClear={() => onChange({ workOrder: undefined })} />
      )}
      <SelectField
        label="Decision"
        hideLabel
        options={optionsOf(SHOWN)}
        value={choices.show}
        onChange={(show) => onChange({ show })}
      />
      <SelectField
        label="Verb"
        hideLabel
        options={anyOf('verb', ['look', 'draft', 'ship'])}
        value={choices.verb}
        onChange={(verb) => onChange({ verb })}
      />
      <SelectField
        label="Role"
        hideLabel
        options={anyOf('role', roles)}
        value={choices.role}
        onChange={(role) => onChange({ role })}
      />
      <SelectField
        label="Period"
        hideLabel
        options={optionsOf(PERIODS)}
        value={choices.period}
        onChange={(period) => onChange({ period })}
      />
    </Row>
  );
}
