# Claude Code's shell, bash or zsh, sources this before each command of a session that has had a confined one. Claude
# Code then hands the command to `eval`, which is replaced here by a function that looks for the hook's note about it.
# main/hosts/claude-code/shell.ts writes the notes. Their names sort newest first, and a used one is empty.
countersign_script=${BASH_EXECUTION_STRING-${ZSH_EXECUTION_STRING-}}

countersign_refuse() {
  builtin printf 'Countersign did not run this command. %s\n' "$1" >&2
  builtin exit 126
}

# Ends the shell if some confined command has not started yet, since this may be that one in another spelling.
countersign_refuse_if_waiting() {
  local note original replacement required transcript offset result is_listed=
  for note in "$countersign_notes"/*; do
    is_listed=1 required=
    case ${note##*/} in
      '*') is_listed= ;;
      *.note) builtin . "$note" ;;
    esac
    # A command that Claude Code itself turned down has a result in the transcript, and will never start.
    if [ -n "$required" ] && ! command tail -c "+$offset" "$transcript" 2>/dev/null | command grep -qF "$result"; then
      countersign_refuse "$1"
    fi
  done
  [ -n "$is_listed" ] || countersign_refuse 'It cannot be confined in a shell that does not expand file names.'
}

# Sets countersign_command, and uses the note up.
countersign_take() {
  local note original replacement required transcript offset result
  for note in "$countersign_notes"/*; do
    case $note in *.note) ;; *) continue ;; esac
    replacement=
    builtin . "$note"
    if [ -n "$replacement" ] && [ "$original" = "$1" ] && (set -C && : >"$note.taken") 2>/dev/null; then
      : >|"$note"
      countersign_command=$replacement
      return 0
    fi
  done
  return 1
}

function eval {
  if [ "${1-}" = countersign_probe ]; then
    countersign_is_in_place=1
    return
  fi
  if ! countersign_take "${1-}"; then
    countersign_command=${1-}
    countersign_start=${countersign_command%%\'*}
    case $countersign_script in
      *"&& eval $countersign_start"* | *"&& eval "?"$countersign_start"*)
        countersign_refuse_if_waiting 'It changed after it was decided on, or started under another sandbox.'
        ;;
      # Claude Code and other hooks also use `eval`, to set the shell up.
      *) builtin eval "$@"; return ;;
    esac
  fi
  { builtin true >|"$countersign_notes/reached"; } 2>/dev/null
  unset -f eval countersign_take countersign_refuse countersign_refuse_if_waiting
  # Where ripgrep is not installed, Claude Code supplies it as a function, which the sandbox's shell needs too.
  [ -z "${BASH_VERSION-}" ] || export -f rg 2>/dev/null
  set --
  builtin eval "$countersign_command"
}

# A shell in POSIX mode ignores the function, and another version of Claude Code might not call it.
eval countersign_probe 2>/dev/null
case ${countersign_is_in_place-}:$countersign_script in
  1:*"&& eval "*) ;;
  *) countersign_refuse_if_waiting 'Claude Code starts it in a way that cannot be confined.' ;;
esac
