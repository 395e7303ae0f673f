# Programs that start another command, which is then judged as itself. The commonest, such as env, timeout and xargs, are
# in engine/effects/programs/wrappers.ts. Any program that no table knows is searched for a command by a general rule.

direnv:
  starts: exec *
bundle bundler rbenv pyenv nodenv goenv asdf volta fnm nvm opam cabal stack carton:
  starts: exec
mise rtx:
  options: -C --cd -E --env
  starts: exec|x
conda mamba micromamba:
  options: -n --name -p --prefix --cwd
  starts: run
pipenv pdm hatch rye pixi devbox:
  starts: run
rustup:
  starts: run *
nix:
  starts: develop|shell
nix-shell:
  options: -p --packages -A -I
  starts: ...
dotenv dotenvx env-cmd:
  options: -e -f -c -v --file --env-file
  starts: run, ...
envdir chpst setuidgid gosu su-exec gtimeout faketime chrt:
  starts: '*'
cross-env cross-env-shell chronic ifne noglob nocorrect rlwrap catchsegv proxychains proxychains4 torsocks fakeroot:
  starts: ...
firejail bwrap eatmydata numactl arch xcrun valgrind ltrace gamemoderun systemd-inhibit dbus-run-session corepack:
  starts: ...
entr watchexec hyperfine:
  options: -w --watch -e --exts --warmup --runs --prepare
  starts: ...
wsl:
  options: -d --distribution -u --user
  starts: ...
