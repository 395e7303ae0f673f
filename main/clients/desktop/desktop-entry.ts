// The `.desktop` files by which a Linux desktop knows and starts the app.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Environment } from '../../system/paths.ts';

/** `desktopName` in package.json names the same file. Wayland's portals accept only a reverse-DNS id. */
export const DESKTOP_ID = 'app.countersign.Countersign';

const escapeString = (text: string): string => text.replaceAll('\\', '\\\\').replaceAll('\n', '\\n');

/** The Desktop Entry format unescapes twice: once as a string, then as a command line. */
function quote(argument: string): string {
  return escapeString(`"${argument.replace(/["`$\\]/g, '\\$&')}"`).replaceAll('%', '%%');
}

export function writeDesktopEntry(file: string, command: string[], icon: string): void {
  const text = [
    '[Desktop Entry]',
    'Type=Application',
    'Name=Countersign',
    "Comment=Decides your agents' tool calls",
    `Exec=${command.map(quote).join(' ')}`,
    `Icon=${escapeString(icon)}`,
    'Terminal=false',
    'Categories=Development;',
    `StartupWMClass=${DESKTOP_ID}`,
    'X-GNOME-UsesNotifications=true',
    '',
  ].join('\n');
  // The desktop reloads its whole list of applications after any write.
  if (existsSync(file) && readFileSync(file, 'utf8') === text) return;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

/** Lists the app among the user's applications. Without this file, Wayland's portal refuses the halt shortcut. */
export function addToApplications(command: string[], icon: string, env: Environment): void {
  const dataHome = env.XDG_DATA_HOME || join(env.HOME ?? homedir(), '.local/share');
  writeDesktopEntry(join(dataHome, 'applications', `${DESKTOP_ID}.desktop`), command, icon);
}
