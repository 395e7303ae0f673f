import type { ReactNode } from 'react';
import appIcon from '../../assets/icons/icon.svg';
import type { Screen } from '../../main/protocol/events.ts';
import { hashOf, Icon, shortcutLabel, useCommand } from '../ui/index.ts';
import { GateSwitcher } from './GateSwitcher.tsx';
import { GROUPS, SCREENS } from './screens.ts';

function ScreenLink(props: {
  screen: Screen;
  current: boolean;
  count?: number;
  hasMark?: boolean;
}): ReactNode {
  const { screen, current, count, hasMark } = props;
  const { title, shortcut } = SCREENS[screen];
  return (
    <a
      className="sidebar-link line"
      href={hashOf({ screen })}
      aria-current={current ? 'page' : undefined}
      title={shortcut && shortcutLabel(shortcut)}
      draggable={false}
    >
      <Icon name={screen} />
      <span className="grow">{title}</span>
      {Boolean(count) && <span className="sidebar-count">{count}</span>}
      {hasMark && <span className="sidebar-mark" role="img" aria-label="Something was missed" />}
    </a>
  );
}

export function Sidebar({ current, children }: { current: Screen; children: ReactNode }): ReactNode {
  const counts: Partial<Record<Screen, number>> = {
    cards: useCommand('cards.list', {}).data?.length,
    drift: useCommand('mandate.unread', {}).data,
  };
  const hasMissed = useCommand('today.missed', {}).data?.since !== undefined;
  return (
    <header className="sidebar stack gap-3">
      <p className="brand line">
        <img src={appIcon} alt="" width={28} height={28} />
        Countersign
      </p>
      <GateSwitcher screen={current} />
      <nav aria-label="Screens">
        {GROUPS.map(({ heading, screens }) => (
          <div key={screens[0]} className="sidebar-group">
            {heading && <p className="eyebrow">{heading}</p>}
            {screens.map((screen) => (
              <ScreenLink
                key={screen}
                screen={screen}
                current={screen === current}
                count={counts[screen]}
                hasMark={screen === 'today' && hasMissed}
              />
            ))}
          </div>
        ))}
      </nav>
      <div className="stack gap-1">{children}</div>
    </header>
  );
}
