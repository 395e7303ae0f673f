import { useWindowEvent } from './dom-events.ts';

const ON_MAC = navigator.userAgent.includes('Macintosh');

/** "Mod+S" as this system writes it. */
export function shortcutLabel(shortcut: string): string {
  return shortcut
    .replace(/^(Mod|CommandOrControl|CmdOrCtrl)\+/, ON_MAC ? '⌘' : 'Ctrl+')
    .replace('Control+', 'Ctrl+');
}

function isTyping(target: EventTarget | null): boolean {
  return (
    target instanceof Element &&
    target.matches('.yaml-editor *, select, textarea, input:not([type=checkbox], [type=radio])')
  );
}

/**
 * Binds keys such as "/", "Mod+1" or "Mod+Enter". A held key acts once, a bare key is left to a field that is
 * being typed in, and nothing acts behind a dialog unless `overDialogs` is set.
 */
export function useShortcuts(actions: Record<string, () => void>, { overDialogs = false } = {}): void {
  useWindowEvent('keydown', (event) => {
    const modified = ON_MAC ? event.metaKey : event.ctrlKey;
    if (event.repeat || event.altKey || event.defaultPrevented) return;
    if (!overDialogs && document.querySelector('dialog[open]')) return;
    if (!modified && (event.ctrlKey || event.metaKey || isTyping(event.target))) return;
    const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
    const action = actions[modified ? `Mod+${key}` : key];
    if (!action) return;
    event.preventDefault();
    action();
  });
}
