import type { ReactNode } from 'react';
import { Dialog, shortcutLabel, useCapabilities } from '../ui/index.ts';
import { SCREENS } from './screens.ts';

type Shortcut = [does: string, keys: string | undefined];

function Group({ heading, shortcuts }: { heading: string; shortcuts: Shortcut[] }): ReactNode {
  return (
    <section>
      <h3 className="eyebrow">{heading}</h3>
      {shortcuts.map(
        ([does, keys]) =>
          keys && (
            <p key={does} className="row row-spread">
              {does} <kbd>{shortcutLabel(keys)}</kbd>
            </p>
          ),
      )}
    </section>
  );
}

export function ShortcutsDialog({ onClose }: { onClose: () => void }): ReactNode {
  const global = useCapabilities()?.haltShortcut;
  return (
    <Dialog title="Keyboard shortcuts" wide onClose={onClose}>
      <div className="shortcuts">
        <Group
          heading="Go to"
          shortcuts={Object.values(SCREENS).map(({ title, shortcut }) => [title, shortcut])}
        />
        <Group
          heading="Anywhere"
          shortcuts={[
            ['Halt all agents', 'Mod+.'],
            [
              global?.unconfirmed ? 'Halt from any app (not confirmed)' : 'Halt from any app',
              global?.working ? global.keys : undefined,
            ],
            ['Search', '/'],
            ['Next row', '↓'],
            ['Previous row', '↑'],
            ['Close a dialog', 'Esc'],
          ]}
        />
        <Group
          heading="Cards and policy"
          shortcuts={[
            ['Next card', 'J'],
            ['Previous card', 'K'],
            ['Approve', 'Mod+Enter'],
            ['Deny', 'Mod+D'],
            ['Write a note', 'N'],
            ['Ask less', 'L'],
            ['Always allow this here', 'A'],
            ['Never allow this', 'X'],
            ['Show the raw input', 'R'],
            ['Review a policy edit', 'Mod+S'],
          ]}
        />
      </div>
    </Dialog>
  );
}
