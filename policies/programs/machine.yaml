# The machine itself: privileges, services, schedules, users, the network, disks and system packages.

sudo doas pkexec run0 gsudo:
  options: -u -g -p -h -C -D -R -T -U --group --chdir
  starts: ...
  looks: -l|--list
  changes_machine:
    ...: Runs {$>|a shell} as {$-u|$--user|root}

su runuser sudoedit visudo runas nsenter chroot:
  options: -c --command -u -s
  changes_machine:
    ...: Acts with another user's rights ($@)

systemctl:
  options: -t -p --property -n -o -H -M --state -s --signal
  flags: --user --now
  looks: $, status|show|cat|list-*|is-*|get-default|show-environment
  changes_machine:
    start|restart|try-restart|reload-or-restart: Starts or restarts the service $*
    stop|kill: Stops the service $*
    enable|reenable|link: Sets $* to start by itself
    disable|mask: Keeps $* from starting
    reboot|poweroff|halt|suspend|hibernate: Stops or restarts this machine ($0)
    ...:

service rc-service rcctl initctl sv s6-svc svcadm:
  looks: $, * status, status|check|list|ls|get
  changes_machine: ...

launchctl:
  looks: $, list|print*|blame|dumpstate|getenv|version|managername
  changes_machine:
    load|bootstrap|enable|submit: Sets {$2|$1|a job} to run by itself
    unload|bootout|disable|remove: Removes the service {$2|$1}
    ...:

systemd-run update-rc.d rc-update chkconfig a2enmod a2dismod a2ensite a2dissite a2enconf: changes_machine

nginx apachectl apache2ctl caddy:
  changes_machine:
    -s, restart|stop|graceful|reload: Stops or reloads the web server
    trust|untrust: Changes which certificates this machine trusts
  otherwise: everyday

pm2 supervisorctl:
  changes_machine:
    startup|unstartup: Changes what starts with this machine
  publishes: deploy
  otherwise: everyday

crontab:
  options: -u
  looks: -l|-T
  changes_machine:
    -r: Deletes all of your scheduled jobs
    ...: Replaces your scheduled jobs

at batch atrm:
  options: -f -q -t
  looks: -l|-c
  changes_machine:
    ...: Changes what is scheduled to run later ($@)

schtasks sc reg net netsh bcdedit:
  looks: $, /query|query|queryex|qc|export|view|/enum, ... show, user|localgroup|use|share|start $
  changes_machine: ...
  reads_credentials: wlan show ... key=clear

shutdown reboot poweroff halt telinit restart-computer stop-computer:
  options: -h
  changes_machine:
    ...: Shuts down or restarts this machine

kill:
  options: -s -n --signal
  flags: '-1'
  changes_machine:
    '$ -1, [-]1': Ends every one of your processes
    '1': Signals the process that runs the whole system
  otherwise: everyday

pkill killall taskkill stop-process:
  options: -u -U -P -g -s -t --signal
  # A pattern that names a script or a development server is unlikely to match anything but the agent's own process.
  everyday:
    - -0|-l|-P, ... /pid
    - '[a-z]*.js|[a-z]*.mjs|[a-z]*.ts|[a-z]*.py|[a-z]*.rb -f'
    - vite|uvicorn*|nodemon*|webpack*|storybook*|next-server|[a-z]*[!a-z]dev|*runserver*|*http.server*|flask?run*|rails?s* -f
  changes_machine:
    ...: Ends every process {that matches $*|of $-u|that matches}

useradd adduser userdel deluser usermod groupadd addgroup groupdel groupmod gpasswd passwd chpasswd chsh chage sysadminctl dseditgroup:
  changes_machine:
    ...: Changes this machine's accounts ($@)

dscl:
  changes_machine: -create|-delete|-append|-passwd|-change|-merge, * create|delete|append|passwd
  otherwise: everyday

ufw:
  looks: status|show|version, app list|info
  changes_machine:
    disable: Turns the firewall off
    ...: Changes the firewall ($@)

iptables iptables-restore ip6tables nft pfctl firewall-cmd socketfilterfw:
  looks: -L|-S|-C|-s|-sr|--list|--list-all|--list-ports|--list-services|--state|--get-active-zones|--getglobalstate, list
  changes_machine:
    ...: Changes the firewall ($@)

ip route ifconfig nmcli resolvectl wg wg-quick rfkill netplan iw iwctl tc brctl:
  changes_machine:
    ... add|del|delete|set|flush|change|replace|modify|up|down|off|on|connect|disconnect|block|apply: Changes this machine's network ($@)
  reads_credentials:
    ... show-password|showconf|private-key, ... show -s|--show-secrets: Reads the keys of this machine's network
  otherwise: everyday

ifup ifdown dhclient openvpn:
  changes_machine:
    ...: Changes this machine's network ($@)

networksetup systemsetup:
  changes_machine:
    -setdnsservers|-setwebproxy|-setsecurewebproxy|-setsocksfirewallproxy|-setautoproxyurl: Redirects this Mac's network ($@)
    -setairportpower|-setairportnetwork|-setmanual|-setdhcp|-setnetworkserviceenabled: Changes this Mac's network ($@)
    -setremotelogin|-settimezone|-setcomputersleep|-setcomputername|-setusingnetworktime: Changes a setting of this Mac ($@)
  otherwise: everyday

scutil spctl softwareupdate:
  changes_machine: --set|--master-disable|--global-disable|--disable|--add|--install|-i
  otherwise: everyday

pmset nvram csrutil tccutil fdesetup:
  looks: -g|-p, status|list
  changes_machine: ...

defaults gsettings dconf xdg-settings xdg-mime:
  changes_machine:
    write|delete|import|rename|set|reset|reset-recursively|load|default: Changes a setting of this machine ($0 {$1} {$2})
  otherwise: everyday

hostnamectl timedatectl localectl loginctl:
  looks: $, status|show*|list-*|*-status
  changes_machine: ...

hostname:
  changes_machine:
    '*': Renames this machine to $1
  otherwise: looks

date hwclock:
  changes_machine:
    -s|--set|--systohc|--hctosys: Sets this machine's clock
  options: -d -r -f -I -v
  otherwise: looks

xhost:
  changes_machine:
    +*: Lets others use this machine's screen

sysctl:
  changes_machine: -w|--write|-p|--system
  otherwise: everyday

update-alternatives xcode-select:
  changes_machine: --set|--install|--config|--remove|-s|--switch|--reset
  otherwise: everyday

modprobe insmod rmmod kextload kextunload setenforce setcap swapoff grub-install update-grub efibootmgr: changes_machine
setx set-executionpolicy set-mppreference new-service register-scheduledtask update-ca-certificates: changes_machine
update-ca-trust update-initramfs dracut mkinitcpio grubby grub-mkconfig setsebool aa-disable aa-complain sysrc ntpdate: changes_machine
set-service stop-service restart-service start-service remove-service set-scheduledtask unregister-scheduledtask enable-psremoting: changes_machine
new-localuser remove-localuser add-localgroupmember add-mppreference new-netfirewallrule set-netfirewallprofile: changes_machine
update-locale locale-gen fish_add_path nssm kwriteconfig do-release-upgrade unattended-upgrade pkg_add pkg_delete xbps-install xbps-remove: changes_machine

dkms fwupdmgr semanage auditctl bootctl mokutil powercfg dism emerge:
  looks: $ !-D|-e|-w|-a|--disable-validation, status|get-*|list|search|/query|/list, ... /get-*, -l|-s|--list|--search|--pretend|--info
  changes_machine: ...

mkcert:
  changes_machine:
    -install|-uninstall: Changes which certificates this machine trusts
  otherwise: everyday

mount umount swapon losetup:
  options: -t -o
  looks: $ !-a
  changes_machine:
    ...: Changes what is mounted ($@)

mkfs mkfs.* mke2fs mkswap newfs newfs_apfs newfs_hfs wipefs blkdiscard format-volume clear-disk remove-partition diskpart:
  options: -t -L -n -b
  destroys:
    ...: Erases {$*|a disk}

fdisk sfdisk gdisk sgdisk cfdisk parted:
  looks: -l|--list|-p|--print|-d|--dump, * print $
  destroys:
    ...: May erase partitions {on $1}

diskutil:
  looks: $, list|info|activity|verify*, * list
  destroys:
    erase*|zerodisk|randomdisk|secureerase|reformat|partitiondisk, apfs delete*|erase*: Erases a disk ($@)
  changes_machine: ...

lvremove vgremove pvremove lvreduce: destroys

nvme hdparm badblocks:
  destroys:
    format|sanitize, -w|--security-erase|--security-erase-enhanced: Erases a disk ($@)

adb fastboot:
  destroys:
    erase|format|flash|flashall, $ -w, shell pm clear: Erases data on the connected device ($@)
  otherwise: everyday

gio:
  destroys:
    trash --empty: Empties the trash
  otherwise: everyday

zfs zpool btrfs cryptsetup mdadm:
  destroys: destroy|rollback|labelclear|luksformat|lukserase|erase, subvolume delete, --zero-superblock
  changes_machine: create|set|add|attach|detach|export|import|open|close

journalctl:
  destroys:
    --vacuum-time|--vacuum-size|--vacuum-files: Deletes system logs
  otherwise: everyday

apt apt-get aptitude dnf yum microdnf zypper apk snap flatpak port winget choco scoop mas rpm-ostree:
  options: -o -t
  dry_run: -s|--simulate|--dry-run|--assumeno|--print-uris
  looks: $, list|search|show|info|policy|depends|rdepends|provides|find|check-update|outdated|repolist|history|changelog
  everyday: download|source|run
  changes_machine:
    install|reinstall|add|in: Installs {$*|packages} on this machine
    remove|purge|uninstall|erase|del|rm|autoremove: Removes {$*|packages} from this machine
    upgrade|dist-upgrade|full-upgrade|refresh: Upgrades {$*|the packages} on this machine
    ...:

# Here `update` only fetches the list of packages. For dnf and others, it upgrades them.
apt apt-get aptitude apk:
  everyday: update $

choco:
  publishes: push

brew:
  looks: list|ls|info|search|outdated|deps|uses|leaves|doctor|config|desc|cat, services $, services list|info, bundle check|list
  changes_machine:
    install|reinstall: Installs {$*|packages} on this machine
    uninstall|remove|rm|autoremove: Removes {$*|packages} from this machine
    upgrade: Upgrades {$*|the packages} on this machine
    services *: Changes a service of this machine ($@)
    bundle|link|unlink|untap, tap *:
  publishes: bump-formula-pr|bump-cask-pr
  otherwise: everyday

pacman yay paru:
  looks: -Q|-Ss|-Si|-Sl|-F|--query
  changes_machine: ...

dpkg rpm installer msiexec nix-env:
  changes_machine: -i|--install|-r|--remove|-P|--purge|-e|--erase|-U|--upgrade|--configure|-pkg !-q, /i|/x
  otherwise: everyday

add-apt-repository apt-key dpkg-reconfigure: changes_machine

nixos-rebuild darwin-rebuild home-manager chezmoi:
  changes_machine: switch|boot|apply|update, init --apply
  otherwise: everyday
