import { z } from 'zod';
import { Refusal } from '../../../engine/errors.ts';
import { command } from '../command.ts';
import type { Core } from '../core.ts';
import type { PolicyEdit } from './policy-store.ts';
import { starterPolicy } from './starter-policy.ts';
import { summariseRoles } from '../status.ts';

const withText = z.object({ text: z.string() });

export function policyCommands(core: Core) {
  const { policy } = core;

  /** The edit on disk, if it is still the one whose diff was shown. */
  function editWith(hash: string): PolicyEdit {
    const { edit } = policy;
    if (edit?.hash !== hash)
      throw new Refusal('stale', 'policy.yaml has changed again. Look at the new diff.');
    return edit;
  }

  return {
    'policy.show': command({
      access: 'local',
      input: z.object({}),
      run: () => ({
        path: policy.path,
        text: policy.text,
        edit: policy.edit,
        warnings: policy.warnings,
        roles: summariseRoles(core),
      }),
    }),
    'policy.starter': command({
      access: 'read',
      input: z.object({
        timezone: z
          .string()
          .regex(/^[\w/+-]+$/)
          .optional(),
      }),
      run: ({ timezone = Intl.DateTimeFormat().resolvedOptions().timeZone }) => ({
        text: starterPolicy(timezone),
      }),
    }),
    'policy.check': command({
      access: 'founder',
      input: withText,
      run({ text }) {
        const loaded = policy.compile(text);
        return loaded.ok
          ? { problems: [], warnings: loaded.warnings }
          : { problems: loaded.problems, warnings: [] };
      },
    }),
    'policy.preview': command({
      access: 'founder',
      input: withText,
      run: ({ text }) => policy.preview(text),
    }),
    'policy.save': command({
      access: 'founder',
      input: withText,
      run: ({ text }) => policy.accept(text, { reason: 'Saved in the app.' }),
    }),
    'policy.acceptEdit': command({
      access: 'loosen',
      input: z.object({ hash: z.string() }),
      describe({ hash }) {
        const { diff, text } = editWith(hash);
        return { title: 'Accept the edit of policy.yaml', diff, policyText: text };
      },
      run: ({ hash }) => policy.accept(editWith(hash).text, { reason: 'An edit on disk was accepted.' }),
    }),
    'policy.discardEdit': command({
      access: 'founder',
      input: z.object({}),
      run: () => policy.discardEdit(),
    }),
  };
}
