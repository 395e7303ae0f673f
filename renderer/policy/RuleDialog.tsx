import { useEffect, useId, useRef, useState, type ReactNode } from 'react';
import type { SafeguardsView } from '../../main/protocol/safeguards.ts';
import { Button, Dialog, ErrorNotice, Form, useAction } from '../ui/index.ts';
import { ChangeDialog } from './ChangeDialog.tsx';
import { propose, type Intent, type PlacedRule } from './proposal.ts';
import { blankFields, fieldsOf, fieldToBlame, mistakesIn, ruleOf } from './rule-form.ts';
import { RuleSentence } from './RuleSentence.tsx';

interface RuleDialogProps {
  view: SafeguardsView;
  /** The rule to edit. Without one, a rule is added. */
  from?: PlacedRule;
  /** Whom a new rule is for at first. */
  role?: string;
  onClose: () => void;
}

/** The review opens over the form, so that cancelling it leads back to what was typed. */
export function RuleDialog({ view, from, role, onClose }: RuleDialogProps): ReactNode {
  const [initial] = useState(() => (from ? fieldsOf(from) : blankFields(role)));
  const [fields, setFields] = useState(initial);
  const [refusals, setRefusals] = useState(0);
  const [reviewed, setReviewed] = useState<Intent>();
  const form = useRef<HTMLFormElement>(null);
  const formId = useId();

  const mistakes = mistakesIn(fields);
  const check = useAction(
    async () => {
      const intent = { kind: 'rule', from, to: ruleOf(fields) } as const;
      await propose(intent);
      setReviewed(intent);
    },
    { about: JSON.stringify(fields) },
  );
  const isRoleKnown = fields.role === '' || view.roles.some(({ name }) => name === fields.role);
  const blamed = isRoleKnown && check.error ? fieldToBlame(fields, check.error) : undefined;
  const errors = { ...(blamed && { [blamed]: check.error }), ...(refusals > 0 && mistakes) };

  useEffect(() => {
    form.current?.querySelector<HTMLElement>('[aria-invalid]')?.focus();
  }, [refusals, check.error]);

  function submit(): void {
    if (Object.keys(mistakes).length > 0) setRefusals(refusals + 1);
    else check.run();
  }

  return (
    <>
      <Dialog
        wide
        title={from ? 'Edit the rule' : 'Add a rule'}
        unsaved={JSON.stringify(fields) !== JSON.stringify(initial)}
        onClose={onClose}
        actions={
          <Button variant="primary" type="submit" form={formId} pending={check.pending}>
            Review…
          </Button>
        }
      >
        <Form ref={form} id={formId} className="rule-form stack gap-3" onSubmit={submit}>
          <RuleSentence
            fields={fields}
            errors={errors}
            view={view}
            onChange={(changed) => setFields({ ...fields, ...changed })}
          />
          {!blamed && <ErrorNotice error={check.error} />}
        </Form>
      </Dialog>
      {reviewed && (
        <ChangeDialog
          title={from ? 'Change this rule?' : 'Add this rule?'}
          label={from ? 'Save the rule' : 'Add the rule'}
          intent={reviewed}
          onSaved={onClose}
          onClose={() => setReviewed(undefined)}
        />
      )}
    </>
  );
}
