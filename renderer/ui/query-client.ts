// The window's cache of the gate's answers, and what makes an answer out of date.
// A query's key is its command's name, followed by its input.
import { focusManager, QueryClient, type Query } from '@tanstack/react-query';
import type { CommandName } from '../../main/protocol/client.ts';
import type { Topic } from '../../main/protocol/events.ts';
import { SECOND } from '../../main/protocol/text.ts';
import type { WindowEvent } from '../../main/protocol/window.ts';
import { subscribe } from './bridge.ts';
import { listen } from './dom-events.ts';

declare module '@tanstack/react-query' {
  interface Register {
    queryMeta: { refetchOn?: (event: WindowEvent) => boolean };
  }
}

/** A command is asked again when the topic that starts its name changes. These depend on other topics too. */
const OTHER_TOPICS: Partial<Record<CommandName, Topic[]>> = {
  'arcade.connections': ['policy'],
  'arcade.status': ['policy'],
  'cards.missed': ['grants'],
  'catalog.list': ['policy'],
  'catalog.status': ['policy'],
  'claudeCode.status': ['policy', 'badges'],
  'codex.status': ['policy', 'badges'],
  'company.plan': ['policy', 'catalog'],
  'company.preview': ['policy', 'catalog'],
  'company.status': ['policy'],
  'gemini.status': ['policy', 'badges'],
  'hermes.status': ['policy', 'badges'],
  'import.previewPolicy': ['policy'],
  'mandate.confinement': ['policy', 'badges'],
  'mandate.list': ['policy', 'badges'],
  'mandate.previewTerms': ['policy'],
  'mandate.status': ['policy', 'badges'],
  'mcp.list': ['policy'],
  'opencode.status': ['policy', 'badges'],
  'policy.show': ['status'],
  'safeguards.show': ['policy'],
  'status.gaps': ['hermes', 'arcade', 'tools'],
  'today.summary': ['cards'],
  'tools.byRole': ['policy'],
  'tools.list': ['policy'],
};

const REFETCH_GAP = 100;

// The gate answers whether or not the machine is online, and a refusal would only be repeated by a retry.
// An answer that nothing shows is dropped, since it may hold a secret and no event would keep it fresh.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode: 'always',
      retry: false,
      gcTime: 0,
      refetchOnWindowFocus: false,
      // Sharing copies an answer key by key, which would hide an input named `__proto__` from its card.
      structuralSharing: false,
    },
    mutations: { networkMode: 'always', gcTime: SECOND },
  },
});

// By default only a window that was hidden counts as gaining the focus, and not one that was beside another.
focusManager.setEventListener((onFocus) => listen(window, 'focus', () => onFocus()));

function isOutdatedBy(event: WindowEvent, { queryKey, observers }: Query): boolean {
  const name = queryKey[0] as CommandName;
  if (event.type === 'missed' || observers.some(({ options }) => options.meta?.refetchOn?.(event)))
    return true;
  if (event.type !== 'changed') return false;
  return name.startsWith(event.topic) || Boolean(OTHER_TOPICS[name]?.includes(event.topic));
}

const outdated = new Set<Query>();
const refetching = new Set<Query>();

/** A burst of events costs a query one request at a time, and one more after the last of them. */
async function refetchSoon(query: Query): Promise<void> {
  outdated.add(query);
  if (refetching.has(query)) return;
  refetching.add(query);
  while (outdated.has(query)) {
    // A request that is under way may have been answered before the change, so it does not count.
    await Promise.allSettled([query.promise]);
    outdated.delete(query);
    await queryClient.invalidateQueries({ predicate: (each) => each === query });
    await new Promise((resolve) => setTimeout(resolve, REFETCH_GAP));
  }
  refetching.delete(query);
}

subscribe((event) => {
  for (const query of queryClient.getQueryCache().getAll()) {
    if (isOutdatedBy(event, query)) void refetchSoon(query);
  }
});
