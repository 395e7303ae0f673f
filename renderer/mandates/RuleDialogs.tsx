import { useState, type ReactNode } from 'react';
import type { CommandInput } from '../../main/protocol/client.ts';
import type { JobDetail, RuleView } from '../../main/protocol/mandates.ts';
import {
  Button,
  Dialog,
  ErrorNotice,
  Form,
  invoke,
  SelectField,
  Stack,
  TextField,
  useAction,
} from '../ui/index.ts';
import { FAMILY_NAMES } from './tags.tsx';

type Edit = CommandInput<'mandate.edit'>;
type Family = RuleView['family'];

export interface EditProps {
  /** The job, and the version that the edit starts from. */
  base: Pick<Edit, 'job' | 'sha256'>;
  onClose: () => void;
}

const FAMILY_OPTIONS = Object.entries(FAMILY_NAMES).map(([value, label]) => ({
  value: value as Family,
  label,
}));
const HINTS: Partial<Record<Family, string>> = {
  tools: "A tool's name, such as web_search.",
  commands: 'Words and flags, such as git log --oneline. After "$ ", exact arguments.',
  hosts: 'A request, such as GET example.com/feed, or a whole host.',
  program_hosts: 'A host, such as example.com, *.example.com or localhost:5432.',
};
const PATH_HINT = 'A path from the workdir, or a whole one. * stays within a folder, and ** crosses folders.';

function EditDialog(
  props: EditProps & {
    title: string;
    change: Partial<Edit> | undefined;
    unsaved: boolean;
    children: ReactNode;
  },
): ReactNode {
  const { base, onClose, title, change, unsaved, children } = props;
  const save = useAction(
    async () => {
      if (!change) return;
      await invoke('mandate.edit', { ...base, ...change });
      onClose();
    },
    { about: JSON.stringify(change) },
  );
  const button = (
    <Button variant="primary" disabled={!change} pending={save.pending} onClick={() => save.run()}>
      Save
    </Button>
  );
  return (
    <Dialog title={title} onClose={onClose} unsaved={unsaved} actions={button}>
      <Form onSubmit={save.run}>
        <Stack>{children}</Stack>
        {/* Lets Enter save, however many fields there are. */}
        <button type="submit" hidden />
      </Form>
      <p className="muted">
        It goes into the pending version. Nothing changes for the job until you approve that.
      </p>
      <ErrorNotice error={save.error} />
    </Dialog>
  );
}

/** Without a `rule`, it adds one. */
export function RuleDialog({ rule, ...props }: EditProps & { rule?: RuleView }): ReactNode {
  const [family, setFamily] = useState(rule?.family ?? 'read');
  const [text, setText] = useState(rule?.text ?? '');
  const isNew = text.trim() !== '' && (text !== rule?.text || family !== rule.family);
  const change = {
    drop: rule && { family: rule.family, text: rule.text },
    add: { family, text: text.trim() },
  };
  return (
    <EditDialog
      {...props}
      title={rule ? 'Edit the rule' : 'Add a rule'}
      change={isNew ? change : undefined}
      unsaved={isNew}
    >
      <TextField label="Rule" value={text} onChange={setText} hint={HINTS[family] ?? PATH_HINT} />
      <SelectField label="The job may" value={family} onChange={setFamily} options={FAMILY_OPTIONS} />
    </EditDialog>
  );
}

const isBudget = (text: string): boolean => /^\d{0,6}$/.test(text);
const budgetIn = (text: string): number | null => (text ? Number(text) : null);

function BudgetField(props: { label: string; value: string; onChange: (text: string) => void }): ReactNode {
  const error = isBudget(props.value) ? undefined : 'Write a whole number, such as 3.';
  return <TextField {...props} inputMode="numeric" placeholder="No limit" error={error} />;
}

export function BudgetDialog({
  budget,
  ...props
}: EditProps & { budget: NonNullable<JobDetail['shown']> }): ReactNode {
  const stored = {
    writes: String(budget.maxWritesPerRun ?? ''),
    deletes: String(budget.maxDeletesPerRun ?? ''),
  };
  const [writes, setWrites] = useState(stored.writes);
  const [deletes, setDeletes] = useState(stored.deletes);
  const change = { maxWritesPerRun: budgetIn(writes), maxDeletesPerRun: budgetIn(deletes) };
  return (
    <EditDialog
      {...props}
      title="Write budget"
      unsaved={writes !== stored.writes || deletes !== stored.deletes}
      change={isBudget(writes) && isBudget(deletes) ? change : undefined}
    >
      <BudgetField
        label="Files that one run and its subagents may change"
        value={writes}
        onChange={setWrites}
      />
      <BudgetField
        label="How many of those it may delete, where a rule allows"
        value={deletes}
        onChange={setDeletes}
      />
    </EditDialog>
  );
}
