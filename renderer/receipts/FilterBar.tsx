import type { ReactNode } from 'react';
import { clip, visible } from '../../engine/text/visible.ts';
import { Button, Row, SearchField, SelectField, useCommand } from '../ui/index.ts';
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
        <Button icon="close" title="Show every work order" onClick={() => onChange({ workOrder: undefined })}>
          Work order {visible(clip(choices.workOrder, 24))}
        </Button>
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
