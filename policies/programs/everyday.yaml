# Programs whose operands are files, patterns or text, so that the general rules must not read them as subcommands.
# What they do to files and on the network is worked out elsewhere.

cat zcat bat tac nl rev head tail wc cut paste join comm cmp column fold fmt od hexdump strings less more most: looks
grep egrep fgrep zgrep ag ack ugrep pgrep pidof ps pstree lsof top htop free uptime df du dust ncdu: looks
ls ll la dir eza exa lsd stat file realpath readlink basename dirname pwd locate mdfind cloc tokei scc: looks
echo printf printenv tr seq expr bc true false test sleep cal id whoami groups uname arch nproc getent dig nslookup host whois: looks
man tldr info help whatis apropos which whereis where type hash md5sum sha1sum sha256sum sha512sum shasum cksum ping traceroute: looks
select-string select-object where-object sort-object measure-object test-path resolve-path write-host write-output findstr: looks
lsb_release sw_vers apt-cache dpkg-query lsblk lscpu lsusb ss netstat: looks

cd pushd popd z mkdir rmdir touch cp mv ln rm unlink shred trash trash-put tee truncate dd install ditto mktemp: everyday
chmod chown chgrp chattr setfacl xattr rename patch diff sort uniq split xxd base64 iconv tree find fd fdfind rg: everyday
sed awk gawk mawk jq yq sd ast-grep sg tar zip unzip 7z gzip gunzip xz bzip2 zstd sponge pdftotext pandoc: everyday
export unset set declare typeset local readonly read shift exit return wait trap alias unalias eval ulimit umask: everyday
env xargs command builtin exec time timeout nice ionice stdbuf nohup setsid watch flock parallel caffeinate: everyday
npx pnpx bunx uvx tmux screen script history jobs fg bg disown logger say notify-send terminal-notifier: everyday
vi vim nvim nano emacs emacsclient code codium cursor subl zed hx idea open xdg-open pbcopy xclip wl-copy: everyday
ffmpeg ffprobe magick convert sox dot mmdc figlet cowsay gum fzf ctags entr watchexec hyperfine rimraf del: everyday

pytest py.test unittest nose2 coverage jest vitest mocha ava tap karma jasmine playwright cypress bats ctest: everyday
rspec cucumber phpunit pest behat gotestsum ginkgo nextest k6 locust c8 nyc: everyday
eslint prettier biome oxlint stylelint tsc vue-tsc knip ruff black isort flake8 pylint mypy pyright ty bandit: everyday
py_compile compileall venv http.server json.tool pydoc shellcheck shfmt hadolint yamllint actionlint markdownlint: everyday
golangci-lint gofmt goimports staticcheck gopls rustfmt rubocop standardrb phpstan php-cs-fixer swiftlint ktlint: everyday
tflint tfsec checkov trivy semgrep gitleaks codespell vale pre-commit lefthook husky lint-staged commitlint: everyday
gcc g++ cc c++ clang clang++ clang-format clang-tidy ld rustc javac kotlinc swiftc zig nasm protoc gdb lldb valgrind: everyday
cmake meson ninja configure autoreconf xcodebuild msbuild vite webpack rollup esbuild parcel tsup swc babel: everyday
postcss tailwindcss sass purgecss next nuxt astro storybook sphinx-build standard-version git-cliff kustomize: everyday
act emulator jupyter ansible-lint direnv stow stern kubectx kubens kubeconform kubeval kube-linter conftest: everyday
pactl wpctl playerctl brightnessctl bluetoothctl hyprctl simctl: everyday
latex pdflatex xelatex lualatex latexmk bibtex typst tesseract exiftool qpdf mlr xsv qsv csvcut csvgrep csvsort: everyday

# On macOS these take `--help` after an operand for one more file, and ssh hands it to the other machine.
rm unlink rmdir shred trash mv cp ln tee truncate dd find chmod chown cat head tail grep sort sed awk base64 ssh mosh autossh:
  options_first: true

# A script is judged as a program of its own name.
python pypy py ipython:
  options: -c -W -X
  script: ...
sh bash dash zsh ksh ash fish csh:
  options: -c -o -O --rcfile
  script: ...
  looks: -n
source .:
  script: ...
node nodejs tsx ts-node vite-node babel-node zx:
  options: -e --eval -p --print -r --require --import --loader --env-file --conditions
  script: ...
  everyday: -c|--check|--test|--run
ruby perl lua rscript julia elixir groovy:
  options: -e -E -I -r
  script: ...
  looks: -c
php:
  options: -r -d -c -S -t
  script: ...
  looks: -l
java:
  options: -cp -classpath --class-path
  script: ...

curl wget:
  options:
    -d --data --data-raw --data-binary --data-urlencode --json -H --header -F --form -A -e -u -o -X -T -b -w
    --post-data --post-file
  dry_run: --manual
  otherwise: everyday
