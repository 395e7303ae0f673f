appId: app.countersign.desktop
productName: Countersign
artifactName: countersign-${version}-${os}-${arch}.${ext}
icon: assets/icons/icon.png
directories:
  output: release
publish: null
electronLanguages: [en, en-US]

# Both native modules carry N-API prebuilds; everything else is bundled into dist.
npmRebuild: false
files:
  - dist/**
  - assets/confine/*
  - assets/hooks/*
  - assets/icons/*.png
  - plugin/**
  - policies/**
  - '!plugin/tests{,/**}'
  - '!node_modules/better-sqlite3/{deps,src}{,/**}'
  - '!node_modules/node-addon-api{,/**}'

# Other programs read these (Hermes, the notification server), and cannot see into an archive.
asarUnpack:
  - assets/**
  - plugin/**
  - policies/**
  - '**/*.node'

electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false
  onlyLoadAppFromAsar: true
  # The app keeps no cookies, and on macOS this fuse would ask for the keychain's password.
  enableCookieEncryption: false
  enableEmbeddedAsarIntegrityValidation: true
  # Flipping a fuse breaks the signature, without which Apple silicon runs nothing.
  resetAdHocDarwinSignature: true

mac:
  category: public.app-category.developer-tools
  target:
    - target: dmg
      arch: [arm64, x64]
  minimumSystemVersion: '13.0'
  hardenedRuntime: true
  extendInfo:
    # It lives in the menu bar, and shows a Dock icon only while its window is open.
    LSUIElement: true
    # Banners have no buttons; alerts do.
    NSUserNotificationAlertStyle: alert

win:
  target:
    - target: nsis
      arch: [x64, arm64]
nsis:
  include: assets/installer.nsh
  # Windows delivers a notification's buttons only to an app with a Start Menu shortcut.
  createStartMenuShortcut: true
  createDesktopShortcut: false
  oneClick: true
  perMachine: false
  deleteAppDataOnUninstall: false

linux:
  executableName: countersign
  syncDesktopName: true
  category: Development
  synopsis: Decides every tool call of your agents
  target: [dir, tar.gz, AppImage]
  desktop:
    entry:
      X-GNOME-UsesNotifications: 'true'
