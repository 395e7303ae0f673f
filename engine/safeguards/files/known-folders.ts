// Folders that are temporary, and folders that cannot be a project.
import { itemsOf, PathTable } from './path-table.ts';

const CACHES = `~/.cache, ~/Library/Caches, /var/folders/*/*/C, ~/Library/Developer/Xcode/DerivedData
  ~/.npm, ~/.pnpm-store, ~/.local/share/pnpm/store, ~/.yarn/cache, ~/.yarn/berry/cache, ~/.bun/install/cache
  ~/.node-gyp, ~/.cargo/registry, ~/.cargo/git, ~/go/pkg, ~/.gradle/caches, ~/.m2/repository, ~/.ivy2/cache
  ~/.nuget/packages, ~/.pub-cache, ~/.composer/cache, ~/.ccache, ~/.cocoapods/repos
  ~/.config/go/telemetry, ~/AppData/Local/npm-cache, ~/AppData/Local/pip/cache`;

export const cachesIn = (home: string): string[] =>
  itemsOf(CACHES).flatMap((path) => (path.startsWith('~') ? home + path.slice(1) : []));

/** `shared`: every program keeps files there, so it must not be emptied. `cache`: all of it can be fetched again. */
export const SCRATCH_FOLDERS = new PathTable<'shared' | 'cache'>([
  ['shared', '/tmp, /var/tmp, /dev/shm, /var/folders/*/*/T, ~/AppData/Local/Temp'],
  ['cache', CACHES],
]);

/**
 * `never`: neither it nor anything under it is a project.
 * `holder`: it is no project, but any folder under it may be one.
 * `marked`: it is no project, and a folder under it is one only with a repository or a project's marker.
 * `unless marked`: the same goes for the folder itself, while any folder under it may be a project.
 */
export const NOT_PROJECTS = new PathTable<'never' | 'holder' | 'marked' | 'unless marked'>([
  [
    'never',
    `/etc, /bin, /sbin, /lib, /lib32, /lib64, /boot, /dev, /proc, /sys, /run, /usr, /snap, /nix, /opt/homebrew
    /System, /Library, /Applications, /*/Windows, /*/Program Files, /*/Program Files (x86), /*/ProgramData
    ~/.ssh, ~/.gnupg, ~/.aws, ~/.password-store`,
  ],
  [
    'holder',
    `/, /home, /Users, /*/Users, /c, /d, /private, /srv, /var/www, /usr/src, /usr/local/src, /workspaces
    /mnt, /mnt/*, /media, /media/*, /media/*/*, /run/media/*/*, /Volumes, /Volumes/*
    ~, ~/Documents, ~/Desktop, ~/Downloads, ~/Public, ~/Templates, ~/Dropbox, ~/OneDrive, ~/Google Drive, ~/Nextcloud
    ~/OneDrive/Documents, ~/OneDrive/Desktop, ~/Documents/GitHub`,
  ],
  [
    'marked',
    `/var, /opt, ~/.config, ~/.local, ~/.local/share, ~/Library, ~/AppData, ~/Applications, ~/snap, ~/bin
    ~/Pictures, ~/Photos, ~/Music, ~/Movies, ~/Videos`,
  ],
  [
    'unless marked',
    `~/code, ~/src, ~/source, ~/source/repos, ~/dev, ~/Developer, ~/Development, ~/projects, ~/repos, ~/git, ~/github
    ~/Sites, ~/go, ~/go/src, ~/IdeaProjects, ~/PycharmProjects, ~/Documents/code, ~/Documents/projects`,
  ],
]);

/** A folder that holds one of these is a project, even with no repository. */
export const PROJECT_MARKERS = `.hg, .jj, .svn, package.json, deno.json, pyproject.toml, setup.py, requirements.txt
  Pipfile, Cargo.toml, go.mod, Gemfile, composer.json, pom.xml, build.gradle, build.gradle.kts, build.sbt, mix.exs
  pubspec.yaml, Package.swift, CMakeLists.txt, Makefile, meson.build, flake.nix, stack.yaml, build.zig, deps.edn
  compose.yaml, docker-compose.yml, Dockerfile, main.tf, AGENTS.md`;
