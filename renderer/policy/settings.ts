// How the screen words a safeguard's setting, and whom it is for.
import type { SafeguardScope, SafeguardsView, Setting } from '../../main/protocol/safeguards.ts';
import { visible } from '../../main/protocol/text.ts';
import type { Tone } from '../ui/index.ts';

export const SETTING_WORDS: Record<Setting, { label: string; tone: Tone }> = {
  allow: { label: 'Allow', tone: 'good' },
  card: { label: 'Ask me', tone: 'warning' },
  deny: { label: 'Never', tone: 'danger' },
};

/** What holds for one role, or for everyone where `role` is absent. */
export type Scope = SafeguardScope & { role?: string };

/** The roles come first, as their rules are tried first. */
export const scopesOf = ({ roles, everyone }: SafeguardsView): Scope[] => [
  ...roles.map((scope) => ({ ...scope, role: scope.name })),
  everyone,
];

export const scopeOf = (view: SafeguardsView, role: string | undefined): Scope | undefined =>
  scopesOf(view).find((scope) => scope.role === role);

export const whom = (role: string | undefined): string =>
  role === undefined ? 'everyone' : `the role ${visible(role)}`;

/** The options of a select, in which the empty value stands for everyone. */
export const whomOptions = ({ roles }: SafeguardsView): { value: string; label: string }[] =>
  [undefined, ...roles.map(({ name }) => name)].map((role) => ({ value: role ?? '', label: whom(role) }));
