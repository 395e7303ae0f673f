// The rules that are offered with one click.
import type { EffectRuleDraft } from '../../main/protocol/safeguards.ts';

export interface CommonRule {
  label: string;
  rule: EffectRuleDraft;
  /** How far it reaches, which its sentence does not say. */
  note: string;
}

export const PROJECT_NOTE =
  'The project is the repository or folder that the agent works in. The home folder is never one.';
export const OUTSIDE_NOTE = 'Temporary folders and the agent’s own notes do not count as outside.';

export const COMMON_RULES: CommonRule[] = [
  {
    label: 'Never read .env',
    rule: { setting: 'deny', topics: ['read'], path: ['.env'] },
    note: 'This covers a file named exactly .env, in any folder, and a search that would read one, such as grep -r. To cover .env.local and the like too, edit the rule afterwards and add .env.* to it.',
  },
  {
    label: 'Stay in this repo',
    rule: { setting: 'deny', topics: ['read', 'change'], outside: 'project' },
    note: `${PROJECT_NOTE} A call that starts in the home folder is held to the first project that it reaches. ${OUTSIDE_NOTE}`,
  },
  {
    label: 'Ask before any POST',
    rule: { setting: 'card', topics: ['request'], method: ['POST'] },
    note: 'This covers every host, localhost included. It sees the requests that a call spells out, as with curl or inline code, and not those that a program makes by itself.',
  },
];
