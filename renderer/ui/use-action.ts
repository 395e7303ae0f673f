import { useMutation } from '@tanstack/react-query';
import { useId } from 'react';
import { queryClient } from './query-client.ts';

interface Action<Arguments extends unknown[], Result> {
  /** A failure sets `error`. Ignored while a run is pending, so that a double click acts once. */
  run: (...args: Arguments) => void;
  pending: boolean;
  error?: string;
  result?: Result;
  /** Forgets the last run's error and result. */
  reset: () => void;
}

/** `about` names what the action works on, such as a field's text. When it changes, the error and result go. */
export function useAction<Arguments extends unknown[], Result>(
  perform: (...args: Arguments) => Promise<Result>,
  { about }: { about?: string } = {},
): Action<Arguments, Result> {
  const mutationKey = [useId()];
  // The work is fixed at the click, so that it acts on what was on screen and not on a later render's values.
  const { mutate, reset, isPending, error, data, variables } = useMutation({
    mutationKey,
    mutationFn: ({ work }: { work: () => Promise<Result>; about?: string }) => work(),
  });
  const isIdle = (): boolean => queryClient.isMutating({ mutationKey }) === 0;
  return {
    run: (...args) => void (isIdle() && mutate({ work: () => perform(...args), about })),
    pending: isPending,
    ...(variables?.about === about && { error: error?.message, result: data }),
    reset: () => void (isIdle() && reset()),
  };
}
