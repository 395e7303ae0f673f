import { useState, type ReactNode } from 'react';
import type { Verb } from '../../main/protocol/call.ts';
import type { CatalogPage } from '../../main/protocol/catalog.ts';
import { plural } from '../../main/protocol/text.ts';
import {
  AgentText,
  Button,
  Checkbox,
  EmptyState,
  Facts,
  Loaded,
  Panel,
  Row,
  SearchField,
  Segmented,
  SelectField,
  Tag,
  useCommand,
  useDebounced,
  VerbTag,
  VirtualTable,
  type Column,
} from '../ui/index.ts';
import './catalog.css';

type Tool = CatalogPage['rows'][number];

const PAGE = 200;
const VERBS = { '': 'All', look: 'Look', draft: 'Draft', ship: 'Ship' };

const rolesOf = ({ roles }: Tool): ReactNode =>
  roles.length > 0 ? <AgentText text={roles.join(', ')} /> : <span className="muted">No role</span>;

const COLUMNS: Column<Tool>[] = [
  { header: 'Tool', width: '3fr', cell: ({ name }) => <AgentText text={name} code /> },
  {
    header: 'Verb',
    width: '124px',
    cell: ({ verb, uncounted }) => (
      <>
        <VerbTag verb={verb} /> {uncounted && <Tag tone="warning">no limit</Tag>}
      </>
    ),
  },
  { header: 'Why', width: '3fr', cell: ({ reason }) => <span className="muted">{reason}</span> },
  { header: 'Who may use it', width: '1.5fr', cell: rolesOf },
];

function ToolDetails({ tool, onClose }: { tool: Tool; onClose: () => void }): ReactNode {
  const record = useCommand('catalog.tool', { name: tool.name }).data;
  const parameters = Object.keys(record?.parameters?.properties ?? {}).join(', ');
  const { signIn, description } = record ?? {};
  return (
    <Panel
      className="catalog-details"
      title={<AgentText text={tool.name} />}
      actions={<Button small variant="quiet" icon="close" aria-label="Close details" onClick={onClose} />}
    >
      <div className="catalog-facts" tabIndex={0}>
        <Facts
          facts={{
            Verb: (
              <>
                <VerbTag verb={tool.verb} /> {tool.reason}
              </>
            ),
            Money:
              tool.uncounted &&
              'It seems to move money, but no rule names its amount, so no limit counts it.',
            Roles: rolesOf(tool),
            Does: description && <AgentText text={description} lines />,
            Parameters: parameters && <AgentText text={parameters} code />,
            'Sign-in': signIn && <AgentText text={[signIn.provider, ...signIn.scopes].join(' · ')} />,
          }}
        />
      </div>
    </Panel>
  );
}

export function ToolList({ roles }: { roles: string[] }): ReactNode {
  const [filter, setFilter] = useState({ text: '', verb: '' as Verb | '', role: '', uncounted: false });
  const [limit, setLimit] = useState(PAGE);
  const [selected, setSelected] = useState<string>();
  const text = useDebounced(filter.text);
  const role = roles.includes(filter.role) ? filter.role : '';
  const input = {
    text,
    verb: filter.verb || undefined,
    role: role || undefined,
    uncounted: filter.uncounted,
    limit,
  };
  const query = useCommand('catalog.list', input, { keepPrevious: true });
  const tool = query.data?.rows.find(({ name }) => name === selected);

  function narrow(change: Partial<typeof filter>): void {
    setFilter({ ...filter, ...change });
    setLimit(PAGE);
  }

  return (
    <>
      <Row gap={3}>
        <SearchField label="Search tools" value={filter.text} onChange={(typed) => narrow({ text: typed })} />
        <Segmented label="Verb" options={VERBS} value={filter.verb} onChange={(verb) => narrow({ verb })} />
        <SelectField
          label="Role"
          hideLabel
          value={role}
          options={[{ value: '', label: 'Any role' }, ...roles.map((name) => ({ value: name, label: name }))]}
          onChange={(chosen) => narrow({ role: chosen })}
        />
        {(filter.uncounted || Boolean(query.data?.uncounted)) && (
          <Checkbox
            label="Money with no limit"
            checked={filter.uncounted}
            onChange={(uncounted) => narrow({ uncounted })}
          />
        )}
        <span className="muted small" role="status">
          {query.data && plural(query.data.found, 'tool')}
        </span>
      </Row>
      <Loaded query={query}>
        {({ rows, found }) =>
          found === 0 ? (
            <EmptyState icon="search" title="No tool matches">
              Try fewer words, or another verb or role.
            </EmptyState>
          ) : (
            <VirtualTable
              label="Tools"
              columns={COLUMNS}
              rows={rows}
              rowKey={({ name }) => name}
              selectedKey={selected}
              onSelect={({ name }) => setSelected(name)}
              onNearEnd={() => rows.length < found && setLimit(rows.length * 2)}
            />
          )
        }
      </Loaded>
      {tool && <ToolDetails tool={tool} onClose={() => setSelected(undefined)} />}
    </>
  );
}
