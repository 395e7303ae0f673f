import { useState, type ReactNode } from 'react';
import { describeCost } from '../../main/protocol/wording/cost.ts';
import type { CostGroup, CostSummary } from '../../main/protocol/floor.ts';
import { plural } from '../../main/protocol/text.ts';
import {
  AgentText,
  Loaded,
  Panel,
  Segmented,
  SelectField,
  Table,
  useCommand,
  type Column,
} from '../ui/index.ts';

type CostRow = CostSummary['rows'][number];

const MOST_ROWS = 100;
const GROUP_NAMES = { role: 'Role', work_order: 'Work order', profile: 'Profile', model: 'Model' };
const PERIODS = [
  { value: '1', label: 'Today (UTC)' },
  { value: '7', label: 'Last 7 days' },
  { value: '30', label: 'Last 30 days' },
  { value: '365', label: 'Last year' },
];

function columnsFor(by: CostGroup): Column<CostRow>[] {
  const count = (header: string, key: 'requests' | 'input_tokens' | 'output_tokens'): Column<CostRow> => ({
    header,
    align: 'end',
    cell: (row) => row[key].toLocaleString(),
  });
  return [
    {
      header: GROUP_NAMES[by],
      cell: ({ label }) =>
        label === null ? <span className="muted">None</span> : <AgentText text={label} />,
    },
    count('Requests', 'requests'),
    count('Tokens in', 'input_tokens'),
    count('Tokens out', 'output_tokens'),
    { header: 'Cost', align: 'end', cell: describeCost },
  ];
}

export function ModelCost(): ReactNode {
  const [by, setBy] = useState<CostGroup>('role');
  const [days, setDays] = useState('30');
  const query = useCommand(
    'cost.summary',
    { by, days: Number(days), limit: MOST_ROWS },
    { keepPrevious: true },
  );
  const total = query.data?.total;
  return (
    <Panel
      flush
      title="Model cost"
      description={
        total?.requests
          ? `${describeCost(total)} for ${plural(total.requests, 'request')}, as Hermes reports them.`
          : 'Tokens and cost, as Hermes reports them.'
      }
      actions={
        <>
          <Segmented label="Group by" options={GROUP_NAMES} value={by} onChange={setBy} />
          <SelectField label="Period" hideLabel options={PERIODS} value={days} onChange={setDays} />
        </>
      }
    >
      <Loaded query={query}>
        {({ rows, omitted }) =>
          rows.length === 0 ? (
            <p className="panel-body muted">No model requests were reported in this period.</p>
          ) : (
            <>
              <Table
                label="Model cost"
                columns={columnsFor(by)}
                rows={rows}
                rowKey={({ name }) => JSON.stringify(name)}
              />
              {omitted > 0 && (
                <p className="panel-body muted">The total includes {plural(omitted, 'cheaper row')}.</p>
              )}
            </>
          )
        }
      </Loaded>
    </Panel>
  );
}
