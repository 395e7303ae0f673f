import type { ReactNode } from 'react';
import { clip, visible } from '../../main/protocol/text.ts';
import { runLabel } from '../../main/protocol/wording/run-name.ts';
import { Button, Row, SearchField, SelectField, useCommand, useRunName } from '../ui/index.ts';
import { EFFECTS, PERIODS, SHOWN, type Choices } from './filters.ts';

type Options = { value: string; label: string }[];

const optionsOf = (table: Record<string, { label: string }>): Options =>
  Object.entries(table).map(([value, { label }]) => ({ value, label }));

const anyOf = (noun: string, names: string[]): Options => [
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
  const select = (
    key: 'show' | 'effect' | 'verb' | 'role' | 'period',
    label: string,
    options: Options,
  ): ReactNode => (
    <SelectField
      label={label}
      hideLabel
      options={options}
      value={choices[key]}
      onChange={(value) => onChange({ [key]: value })}
    />
  );
  return (
    <Row className="receipt-filters">
      <SearchField
        label="Search receipts"
        placeholder="Search words, path:… or host:…"
        value={choices.text}
        onChange={(text) => onChange({ text })}
      />
      {choices.workOrder !== undefined && (
        <WorkOrderChoice workOrder={choices.workOrder} onClear={() => onChange({ workOrder: undefined })} />
      )}
      {choices.line && (
        <Button icon="close" title="Show every receipt" onClick={() => onChange({ line: undefined })}>
          {visible(clip(choices.line.text, 36))}
        </Button>
      )}
      <Row>
        {select('show', 'Decision', optionsOf(SHOWN))}
        {select('effect', 'Effect', EFFECTS)}
        {select('verb', 'Verb', anyOf('verb', ['look', 'draft', 'ship']))}
        {select('role', 'Role', anyOf('role', roles))}
        {select('period', 'Period', optionsOf(PERIODS))}
      </Row>
    </Row>
  );
}
