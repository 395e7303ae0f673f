import { formatProblem } from '../../../engine/text/problem.ts';
import type { Requests } from '../cards/requests.ts';
import type { Events } from '../events.ts';
import type { Store } from '../store/store.ts';
import type { PolicyStore } from './policy-store.ts';

/** Returns the function to call after policy.yaml may have changed. It raises one card, or one notice, for each edit. */
export function editAnnouncer(
  store: Store,
  policy: PolicyStore,
  requests: Requests,
  events: Events,
): () => Promise<void> {
  // Stored, so that an edit whose card the founder denied is not asked about again after a restart.
  const askedEdits = store.collection<string>('policy-edit');
  let seenEdit = askedEdits.get('asked');

  return async () => {
    await policy.prepareEdit();
    if (!store.database.open) return;
    const { edit } = policy;
    requests.dropStale('policy.acceptEdit');
    if (edit?.hash === seenEdit) return;
    seenEdit = edit?.hash;
    events.changed('policy', 'status');
    askedEdits.delete('asked');
    const [problem] = edit?.problems ?? [];
    if (problem) {
      const body = `${formatProblem('policy.yaml', problem)} The accepted policy stays in force.`;
      const title = 'The edited policy has a mistake';
      events.emit({ type: 'notice', title, body, route: { screen: 'policy' } });
    } else if (edit) {
      await requests.ask('policy.acceptEdit', { hash: edit.hash }, { kind: 'file' });
      askedEdits.set('asked', edit.hash);
    }
  };
}
