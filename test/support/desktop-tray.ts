import type { ElectronApplication } from 'playwright';

export interface TrayItem {
  label: string;
  enabled: boolean;
  items?: TrayItem[];
}

// Electron cannot be asked for a tray's menu, so this keeps the last one set and makes the app set it again.
export const watchTrayMenu = (electron: ElectronApplication) =>
  electron.evaluate(({ Tray, powerMonitor }) => {
    const { setContextMenu } = Tray.prototype;
    const plain = (menu): TrayItem[] =>
      menu.items
        .filter((item) => item.type !== 'separator')
        .map(({ label, enabled, submenu }) => ({
          label,
          enabled,
          ...(submenu && { items: plain(submenu) }),
        }));
    function noteClicks(menu) {
      for (const item of menu.items) {
        const { click } = item;
        item.click = (...given) => {
          console.log(`Chose ${item.label}`);
          click(...given);
        };
        if (item.submenu) noteClicks(item.submenu);
      }
    }
    Tray.prototype.setContextMenu = function (menu) {
      globalThis.trayMenu = plain(menu);
      noteClicks(menu);
      setContextMenu.call(this, menu);
    };
    return new Promise<void>((resolve) => {
      const timer = setInterval(() => {
        if (!globalThis.trayMenu) return void powerMonitor.emit('resume');
        clearInterval(timer);
        resolve();
      }, 100);
    });
  });

export function positionsOf([label, ...deeper]: string[], items: TrayItem[] = []): number[] {
  if (label === undefined) return [];
  const enabled = items.filter((item) => item.enabled);
  const position = enabled.findIndex((item) => item.label.startsWith(label));
  if (position < 0) throw new Error(`No "${label}" in ${JSON.stringify(items)}`);
  return [position, ...positionsOf(deeper, enabled[position]!.items)];
}
