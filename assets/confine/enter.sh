# An agent's shell sources this in place of a confined command. It must work in sh, bash and zsh.
# The launcher prints, on descriptor 8, the gate's own code for taking over the command's folder and variables.
{ countersign_after=$(
  exec 8>&1 >&7 7>&- 9<&-
  # A bash that has no unusual option runs the launcher itself, which saves starting another.
  case ${BASH_VERSION:+${SHELLOPTS-}} in
    (braceexpand:hashall:interactive-comments) . "${COUNTERSIGN_TICKET%/*}/launch.sh" ;;
  esac
  COUNTERSIGN_TICKET=$COUNTERSIGN_TICKET exec /bin/bash -p "${COUNTERSIGN_TICKET%/*}/launch.sh"
); } 7>&1
eval "unset countersign_after; $countersign_after
return $?"
