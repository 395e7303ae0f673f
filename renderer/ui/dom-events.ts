import { useEffect, useEffectEvent } from 'react';

/** Returns the function that stops listening, as an effect or an external store expects. */
export function listen(target: EventTarget, type: string, listener: (event: Event) => void): () => void {
  target.addEventListener(type, listener);
  return () => target.removeEventListener(type, listener);
}

export function useWindowEvent<Type extends keyof WindowEventMap>(
  type: Type,
  listener: (event: WindowEventMap[Type]) => void,
): void {
  const onEvent = useEffectEvent(listener);
  useEffect(() => listen(window, type, (event) => onEvent(event as WindowEventMap[Type])), [type]);
}
