// How a screen reads from the gate.
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { CommandInput, CommandName, CommandOutput } from '../../main/protocol/client.ts';
import type { Capabilities, WindowEvent } from '../../main/protocol/window.ts';
import { desktop, invoke } from './bridge.ts';

export interface QueryResult<Data> {
  /** Undefined until the first answer. It stays while a newer one is fetched, and if that fails. */
  data?: Data;
  error?: string;
  /** With `keepPrevious`: `data` is still the answer to an earlier input. */
  isPrevious: boolean;
  refetch: () => void;
}

interface QueryOptions {
  /** While false, nothing is asked and there is no answer. */
  enabled?: boolean;
  /** Keeps the last input's answer in view until the new one comes: for a search box. */
  keepPrevious?: boolean;
  /** Events after which to ask again, besides the changes that query-client.ts lists. */
  refetchOn?: (event: WindowEvent) => boolean;
  /** These two are for what changes outside the gate, with no event. The interval pauses while the window is hidden. */
  refetchOnWindowFocus?: boolean;
  refetchInterval?: number;
}

export function useGateQuery<Data>(
  queryKey: [name: string, input?: unknown],
  ask: () => Promise<Data>,
  options: QueryOptions = {},
): QueryResult<Data> {
  const { enabled = true, keepPrevious, refetchOn, ...timing } = options;
  const { data, error, isPending, isPlaceholderData, refetch } = useQuery({
    queryKey,
    // A command may answer with nothing, which a query may not.
    queryFn: async () => (await ask()) ?? null,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
    meta: { refetchOn },
    enabled,
    ...timing,
  });
  // A query forgets its error while it asks again, which would make the error flicker.
  const [lastError, setLastError] = useState(error);
  if (!isPending && !isPlaceholderData && error !== lastError) setLastError(error);
  const hasData = enabled && !(isPlaceholderData && lastError);
  return {
    data: hasData ? (data ?? undefined) : undefined,
    error: enabled ? lastError?.message : undefined,
    isPrevious: isPlaceholderData,
    refetch: () => void refetch(),
  };
}

/** A command's answer, kept up to date. */
export function useCommand<Name extends CommandName>(
  name: Name,
  input: CommandInput<Name>,
  options?: QueryOptions,
): QueryResult<CommandOutput<Name>> {
  return useGateQuery([name, input], () => invoke(name, input), options);
}

export function useCapabilities(): Capabilities | undefined {
  const refetchOn = ({ type }: WindowEvent): boolean => type === 'capabilities-changed';
  return useGateQuery(['capabilities'], () => desktop('capabilities', {}), { refetchOn }).data;
}
