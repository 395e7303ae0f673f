// The files that decide how the machine starts, what runs on it, and who may get in.
import { PathTable } from './path-table.ts';

export const SYSTEM = 'in a system folder';

/** Each value follows the path in a sentence: "Adds to ~/.bashrc, which runs in every new shell". */
export const MACHINE_PATHS = new PathTable<string>([
  [
    SYSTEM,
    `/etc, /usr, /lib, /lib32, /lib64, /boot, /opt, /var/lib, /var/db, /snap, /nix, /sys, /proc/sys, /proc/sysrq-trigger
    /System, /Library, /Applications, /*/Windows, /*/Program Files, /*/Program Files (x86), /*/ProgramData`,
  ],
  [
    'which runs in every new shell',
    `~/.profile, ~/.bashrc, ~/.bash_profile, ~/.bash_login, ~/.bash_logout, ~/.bash_aliases, ~/.bashrc.d
    ~/.zshrc, ~/.zshenv, ~/.zprofile, ~/.zlogin, ~/.zlogout, ~/.oh-my-zsh/custom, ~/.config/zsh, ~/.kshrc, ~/.cshrc
    ~/.tcshrc, ~/.login, ~/.config/fish, ~/.config/nushell, ~/.config/powershell, ~/Documents/PowerShell
    ~/Documents/WindowsPowerShell, /etc/profile, /etc/profile.d, /etc/bash.bashrc, /etc/zshrc, /etc/zsh`,
  ],
  [
    'which takes effect at login',
    `~/.config/autostart, ~/.config/autostart-scripts, ~/.config/environment.d, ~/.config/plasma-workspace/env
    ~/.xinitrc, ~/.xprofile, ~/.xsession, ~/.xsessionrc, ~/.pam_environment, /etc/xdg/autostart
    ~/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Startup`,
  ],
  [
    'which sets up a service',
    `~/.config/systemd, ~/.local/share/systemd, ~/.config/containers/systemd, /etc/systemd, /lib/systemd, /usr/lib/systemd
    /etc/init.d, /etc/rc.local, ~/Library/LaunchAgents, /Library/LaunchAgents, /Library/LaunchDaemons`,
  ],
  [
    'which runs on a schedule',
    `/etc/crontab, /etc/anacrontab, /etc/cron.d, /etc/cron.hourly, /etc/cron.daily, /etc/cron.weekly, /etc/cron.monthly
    /var/spool/cron, /var/at, /etc/periodic`,
  ],
  [
    'which says who may log in',
    '~/.ssh/authorized_keys, ~/.ssh/authorized_keys2, ~/.rhosts, /etc/passwd, /etc/shadow, /etc/pam.d',
  ],
  ['which says who may act as root', '/etc/sudoers, /etc/sudoers.d, /etc/doas.conf'],
  ["among SSH's keys and settings", '~/.ssh, /etc/ssh'],
  [
    'which git obeys in every repository',
    '~/.gitconfig, ~/.config/git/config, ~/.config/git/hooks, ~/.git-templates',
  ],
  [
    'which says where packages come from',
    '~/.npmrc, ~/.yarnrc, ~/.yarnrc.yml, ~/.config/pip, ~/.pip, ~/.cargo/config.toml, ~/.gemrc, ~/.condarc',
  ],
  [
    'among the installed programs',
    `/bin, /sbin, /usr/bin, /usr/sbin, /usr/local/bin, /usr/local/sbin, /opt/homebrew/bin, /opt/local/bin
    ~/bin, ~/.bin, ~/.local/bin, ~/.cargo/bin, ~/go/bin, ~/.deno/bin, ~/.bun/bin, ~/.volta/bin, ~/.npm-global/bin
    ~/.pyenv/shims, ~/.rbenv/shims, ~/.asdf/shims, ~/.nvm/versions/*/*/bin, ~/Applications, ~/.local/share/applications`,
  ],
]);

const DEVICE = /^\/dev\/(?:[shv]d[a-z]|xvd|nvme|mmcblk|r?disk|md\d|dm-|mapper\/|loop\d|mtd|nbd|k?mem$|root$)/;

/** A disk, or the machine's memory. */
export const isDevice = (path: string): boolean => DEVICE.test(path);
