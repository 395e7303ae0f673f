import type { ReactNode } from 'react';
import type { RuleView, SafeguardsView } from '../../main/protocol/safeguards.ts';
import { visible } from '../../main/protocol/text.ts';
import { AgentText, Button, Icon, Panel, Row, type IconName } from '../ui/index.ts';
import type { Change } from './ChangeDialog.tsx';
import { COMMON_RULES, type CommonRule } from './common-rules.ts';
import { isSameRule, type PlacedRule } from './proposal.ts';
import { scopesOf, SETTING_WORDS, whom, type Scope } from './settings.ts';

const ICONS = { allow: 'check', card: 'bell', deny: 'halt' } satisfies Record<string, IconName>;

interface RuleListProps {
  view: SafeguardsView;
  scope: Scope;
  /** Opens the form, for a new rule if none is given. */
  onEdit: (rule?: PlacedRule) => void;
  onChange: (change: Change) => void;
}

function RuleRow({
  shown,
  role,
  onEdit,
  onChange,
}: RuleListProps & { shown: RuleView; role?: string }): ReactNode {
  const { rule, sentence } = shown;
  const from = { rule, role };
  const name = `${visible(sentence)}, for ${whom(role)}`;
  const remove = (): void =>
    onChange({ title: 'Remove this rule?', label: 'Remove the rule', intent: { kind: 'rule', from } });
  return (
    <li className="policy-row line gap-3">
      <span className={`rule-mark disc tone-${SETTING_WORDS[rule.setting].tone}`}>
        <Icon name={ICONS[rule.setting]} size={14} />
      </span>
      <div className="grow">
        <h3>
          <AgentText text={sentence} />
        </h3>
        <p className="muted small wrap-anywhere">
          For {whom(role)}
          {rule.keep_safeguards && '. Safeguards still ask'}
        </p>
      </div>
      <Row gap={1}>
        <Button small variant="quiet" aria-label={`Edit: ${name}`} onClick={() => onEdit(from)}>
          Edit
        </Button>
        <Button small variant="quiet" aria-label={`Remove: ${name}`} onClick={remove}>
          Remove
        </Button>
      </Row>
    </li>
  );
}

/** A role is shown the rules that hold for it. Everyone's list has the roles' too, so that no rule is out of sight. */
export function RuleList(props: RuleListProps): ReactNode {
  const { view, scope, onEdit, onChange } = props;
  const { role } = scope;
  const scopes: Scope[] = role === undefined ? scopesOf(view) : [scope, view.everyone];
  const rows = scopes.flatMap((each) =>
    each.rules.map((shown) => (
      <RuleRow key={`${shown.index} ${each.role ?? ''}`} {...props} shown={shown} role={each.role} />
    )),
  );
  const inForce = [...scope.rules, ...view.everyone.rules];
  const offers = COMMON_RULES.filter(
    (offer) => !inForce.some(({ rule }) => isSameRule({ ...rule, name: undefined }, offer.rule)),
  );
  const add = ({ rule, note }: CommonRule): void =>
    onChange({
      title: 'Add this rule?',
      label: 'Add the rule',
      intent: { kind: 'rule', to: { rule, role } },
      children: <p>{note}</p>,
    });

  return (
    <Panel
      flush
      title="Your rules"
      description={
        rows.length > 1
          ? 'A “Never” always wins. Otherwise the first rule that fits decides.'
          : 'They hold however a call is spelt.'
      }
      actions={
        <Button icon="plus" onClick={() => onEdit()}>
          Add a rule…
        </Button>
      }
    >
      {rows.length > 0 && <ul className="plain-list">{rows}</ul>}
      {offers.length > 0 && (
        <Row className="rule-offers inset">
          {offers.map((offer) => (
            <Button key={offer.label} small icon="plus" onClick={() => add(offer)}>
              {offer.label}
            </Button>
          ))}
        </Row>
      )}
    </Panel>
  );
}
