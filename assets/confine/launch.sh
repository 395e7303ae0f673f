# Shows the gate a ticket, and starts that ticket's command in the sandbox. main/features/confinement/launchers.ts is
# the other side. Code comes only from files in the data folder, so a stranger on the port can make it run nothing.
ticket=$COUNTERSIGN_TICKET
unset COUNTERSIGN_TICKET

refuse() {
  printf 'Countersign did not run this command. %s\n' "$1" >&2
  exit 126
}

{ read -r port <"${ticket%/*}/port" && exec 3<>"/dev/tcp/127.0.0.1/$port"; } 2>/dev/null || refuse 'The app is not running.'
fields=("${ticket##*/}" "$PWD")
for name in $(compgen -e); do fields+=("$name=${!name}"); done
printf '%s\0' "${fields[@]}" '' >&3
read -r answer <&3 || refuse 'The app has stopped.'
[[ $answer == start ]] || refuse "$answer"

. "$ticket/start.sh" 8>&- 9>"$ticket/state"
code=$?

trap '' PIPE
if printf 'ended %s\n' $code >&3 2>/dev/null && read -r answer <&3; then
  . "$ticket/after.sh"
else
  echo 'Countersign stopped while this command ran, so the command was ended and its changes may be lost.' >&2
  ((code)) || code=1
fi
exit $code
