import { app, Menu, type MenuItemConstructorOptions as Item } from 'electron';
import type { TrayActions } from './tray-menu.ts';

/** Gives the window its keyboard shortcuts, and sends Quit through the same warning as the tray's. */
export function setAppMenu(actions: TrayActions): void {
  const developer: Item[] = app.isPackaged ? [] : [{ role: 'reload' }, { role: 'toggleDevTools' }];
  const menu: Item[] = [
    {
      label: 'Countersign',
      submenu: [
        { label: 'Halt all agents', click: () => actions.halt() },
        { type: 'separator' },
        { role: 'close' },
        { label: 'Quit…', accelerator: 'CommandOrControl+Q', click: () => actions.quit() },
      ],
    },
    { role: 'editMenu' },
    {
      label: 'View',
      submenu: [{ role: 'zoomIn' }, { role: 'zoomOut' }, { role: 'resetZoom' }, ...developer],
    },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(menu));
}
