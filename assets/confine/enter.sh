# An agent's shell sources this in place of a confined command. It must work in sh, bash and zsh.
# The launcher prints, on descriptor 8, the gate's own code for taking over the command's folder and variables.
{ countersign_after=$(COUNTERSIGN_TICKET=$COUNTERSIGN_TICKET /bin/bash -p "${COUNTERSIGN_TICKET%/*}/launch.sh" 8>&1 >&7 7>&- 9<&-); } 7>&1
eval "unset countersign_after; $countersign_after
return $?"
