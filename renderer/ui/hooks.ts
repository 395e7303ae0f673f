import { useCallback, useEffect, useEffectEvent, useRef, useState } from 'react';
import { messageOf } from '../../main/protocol/errors.ts';
import type {
  Capabilities,
  CommandInput,
  CommandName,
  CommandOutput,
  WindowEvent,
} from '../../main/protocol/window.ts';
import { desktop, invoke } from './bridge.ts';

export function useEvents(listener: (event: WindowEvent) => void): void {
  const onEvent = useEffectEvent(listener);
  useEffect(() => window.countersign.subscribe((event) => onEvent(event)), []);
}

export interface Query<Data> {
  /** Undefined until the first answer. It stays while a newer one is fetched. */
  data?: Data;
  error?: string;
  /** With `keepPrevious`: `data` is still the answer to an earlier input. */
  isPrevious: boolean;
  reload: () => void;
}

interface QueryOptions {
  /** Other events after which to ask again. */
  refetchOn?: (event: WindowEvent) => boolean;
  /** While false, nothing is asked. */
  enabled?: boolean;
  /** Keeps the last input's answer in view until the new one comes: for a search box. */
  keepPrevious?: boolean;
}

const REFETCH_GAP = 100;

function useQuery<Data>(
  name: string,
  key: string,
  load: () => Promise<Data>,
  options: QueryOptions,
): Query<Data> {
  const { refetchOn, enabled = true, keepPrevious } = options;
  const [answer, setAnswer] = useState<{ key: string; data?: Data; error?: string }>();
  const refetch = useRef(() => {});
  const loadLatest = useEffectEvent(load);

  useEffect(() => {
    if (!enabled) return;
    let [current, loading, stale] = [true, false, false];
    // A burst of events costs one request at a time, and one more after the last of them.
    async function refresh(): Promise<void> {
      stale = true;
      if (loading) return;
      loading = true;
      while (stale && current) {
        stale = false;
        try {
          const data = await loadLatest();
          if (current) setAnswer({ key, data });
        } catch (failure) {
          const error = messageOf(failure);
          if (current) setAnswer((last) => ({ key, error, data: last?.key === key ? last.data : undefined }));
        }
        await new Promise((resolve) => setTimeout(resolve, REFETCH_GAP));
      }
      loading = false;
    }
    refetch.current = () => void refresh();
    void refresh();
    return () => {
      current = false;
    };
  }, [key, enabled]);

  useEvents((event) => {
    if ((event.type === 'changed' && name.startsWith(event.topic)) || refetchOn?.(event)) refetch.current();
  });

  const reload = useCallback(() => refetch.current(), []);
  const shown = enabled && (keepPrevious || answer?.key === key) ? answer : undefined;
  return {
    data: shown?.data,
    error: shown?.error,
    isPrevious: shown !== undefined && shown.key !== key,
    reload,
  };
}

/** A command's answer, asked for again after each `changed` event whose topic starts the command's name. */
export function useCommand<Name extends CommandName>(
  name: Name,
  input: CommandInput<Name>,
  options: QueryOptions = {},
): Query<CommandOutput<Name>> {
  return useQuery(name, JSON.stringify([name, input]), () => invoke(name, input), options);
}

/** For `refetchOn`: a `changed` event with one of these topics. */
export function onTopics(...topics: string[]): (event: WindowEvent) => boolean {
  return (event) => event.type === 'changed' && topics.includes(event.topic);
}

export function useCapabilities(): Capabilities | undefined {
  return useQuery('desktop', 'capabilities', () => desktop('capabilities', {}), {}).data;
}

export interface Action<Arguments extends unknown[], Result> {
  /** Never rejects: a failure gives undefined, and sets `error`. Ignored while a run is pending. */
  run: (...args: Arguments) => Promise<Result | undefined>;
  pending: boolean;
  error?: string;
  result?: Result;
  reset: () => void;
}

/** `about` names what the action works on, such as a field's text. When it changes, the error and result go. */
export function useAction<Arguments extends unknown[], Result>(
  perform: (...args: Arguments) => Promise<Result>,
  { about }: { about?: string } = {},
): Action<Arguments, Result> {
  const [state, setState] = useState<{ pending: boolean; error?: string; result?: Result; about?: string }>({
    pending: false,
  });
  const running = useRef(false);

  async function run(...args: Arguments): Promise<Result | undefined> {
    if (running.current) return undefined;
    running.current = true;
    setState({ pending: true });
    try {
      const result = await perform(...args);
      setState({ pending: false, result, about });
      return result;
    } catch (failure) {
      setState({ pending: false, error: messageOf(failure), about });
      return undefined;
    } finally {
      running.current = false;
    }
  }

  const { error, result } = state.about === about ? state : {};
  return {
    pending: state.pending,
    error,
    result,
    run,
    reset: () => setState(({ pending }) => ({ pending })),
  };
}

/** `value`, once it has stopped changing for `delay` milliseconds. */
export function useDebounced<Value>(value: Value, delay = 200): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), delay);
    return () => clearTimeout(timer);
  }, [value, delay]);
  return settled;
}
