type Keys = Pick<KeyboardEvent, 'code' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>;

/** The Electron accelerator for a key press, or undefined if it would take a key from ordinary typing. */
export function acceleratorOf({ code, ctrlKey, metaKey, altKey, shiftKey }: Keys): string | undefined {
  const key = /^(?:Key|Digit)(\w)$|^(F\d{1,2}|Space)$/.exec(code)?.slice(1).find(Boolean);
  const held = Object.entries({ Control: ctrlKey, Super: metaKey, Alt: altKey, Shift: shiftKey });
  const modifiers = held.filter(([, down]) => down).map(([name]) => name);
  // One modifier is how every program copies and pastes, and a global shortcut would win over them all.
  return key && modifiers.length >= 2 ? [...modifiers, key].join('+') : undefined;
}
