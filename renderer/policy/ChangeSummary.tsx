import type { ReactNode } from 'react';
import { SAFEGUARD_WORDS, SAFEGUARDS, type RuleView, type Setting } from '../../main/protocol/safeguards.ts';
import { AgentText, Icon, Row, Tag } from '../ui/index.ts';
import { isSameRule, type Proposal } from './proposal.ts';
import { scopeOf, scopesOf, SETTING_WORDS, whom, type Scope } from './settings.ts';

interface Line {
  text: string;
  role?: string;
  change: ReactNode;
}

function settingLines(before: Scope, after: Scope): Line[] {
  const labelIn = ({ own, inEffect, role }: Scope, kind: keyof Scope['inEffect']): string => {
    const { label } = SETTING_WORDS[inEffect[kind]];
    if (own[kind]) return label;
    return role === undefined ? 'Not set' : `${label}, as everyone`;
  };
  const toneOf = (setting: Setting) => SETTING_WORDS[setting].tone;
  return SAFEGUARDS.filter((kind) => before.own[kind] !== after.own[kind]).map((kind) => ({
    text: SAFEGUARD_WORDS[kind].title,
    role: after.role,
    change: (
      <>
        <Tag>{labelIn(before, kind)}</Tag>
        <Icon name="arrow" size={14} />
        <span className="screen-reader-only">becomes</span>
        <Tag tone={toneOf(after.inEffect[kind])}>{labelIn(after, kind)}</Tag>
      </>
    ),
  }));
}

function ruleLines(before: Scope, after: Scope): Line[] {
  const onlyIn = (rules: RuleView[], others: RuleView[], change: ReactNode): Line[] =>
    rules
      .filter(({ rule }) => !others.some((other) => isSameRule(other.rule, rule)))
      .map(({ sentence }) => ({ text: sentence, role: after.role, change }));
  return [
    ...onlyIn(before.rules, after.rules, <Tag>Will be removed</Tag>),
    ...onlyIn(after.rules, before.rules, <Tag tone="accent">Will be added</Tag>),
  ];
}

/** How the safeguards and rules differ, as the gate reads them from the two texts. */
export function ChangeSummary({ proposal }: { proposal: Proposal }): ReactNode {
  const lines = scopesOf(proposal.view).flatMap((after) => {
    const before = scopeOf(proposal.before, after.role);
    return before ? [...settingLines(before, after), ...ruleLines(before, after)] : [];
  });
  if (proposal.changesNothing)
    return <p>The policy in force already says this, so there is nothing to save.</p>;
  if (lines.length === 0) return <p>No safeguard changes, and none of your rules is added or removed.</p>;
  return (
    <ul className="change-summary plain-list" aria-label="What changes">
      {lines.map(({ text, role, change }, index) => (
        <li key={index} className="line gap-3">
          <p className="grow">
            <strong>
              <AgentText text={text} />
            </strong>{' '}
            <span className="muted">for {whom(role)}</span>
          </p>
          <Row gap={1}>{change}</Row>
        </li>
      ))}
    </ul>
  );
}
