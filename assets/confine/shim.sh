# Stands in for a program that has a sign-in. It tells the gate what was asked, and then takes the steps that the gate
# sends. main/features/confinement/linux/sign-ins/callers.ts is the other side. Whoever sources this has set $port.

# connect DESCRIPTOR FIELD...
connect() {
  eval "exec $1<>/dev/tcp/127.0.0.1/$port" && printf '%s\0' $(($# - 1)) "${@:2}" >&"$1"
}

# Each stream has a connection of its own, because bash cannot close half of one.
# relay OUTPUT ERRORS [INPUT]
relay() {
  (connect 71 stream "$1" && exec cat <&71) 70>&- 74<&- &
  printing=$!
  (connect 71 stream "$2" && exec cat <&71 >&2) 70>&- 74<&- &
  printing+=" $!"
  if [[ $3 ]]; then
    (connect 71 stream "$3" && exec cat <&74 >&71) 70>&- >/dev/null 2>&1 &
    reading=$!
  fi
}

# finish STATUS
finish() {
  [[ $printing ]] && wait $printing
  [[ $reading ]] && kill "$reading" 2>/dev/null
  exit "$1"
}

# run OUTPUT ERRORS INPUT CODE
run() {
  (connect 71 stream "$1" && connect 72 stream "$2" && connect 73 stream "$3" &&
    eval "$4" <&73 >&71 2>&72 71>&- 72>&- 73>&-) 70>&-
  printf %03d $? >&70
}

take_steps() {
  while IFS= read -rd '' step <&70; do eval "$step"; done
}

# Runs a program here, and goes on taking steps meanwhile.
beside() {
  take_steps >/dev/null 2>&1 74<&- &
  "$@" 70>&- 74<&-
  status=$?
  { kill $! && wait $!; } 2>/dev/null
  exit $status
}

# Runs a program here with no sign-in. The gate gives its reason only if that fails.
unsigned() {
  "$@" 70>&- 74<&- && exit
  status=$?
  printf %03d $status >&70
  take_steps
  exit $status
}

# ask PROGRAM ARGUMENT...
ask() {
  local name variables=() printing= reading=
  for name in $settable; do variables+=("$name=${!name}"); done
  { exec 74<&0; } 2>/dev/null || exec 74</dev/null
  { connect 70 call "$COUNTERSIGN_SIGN_IN" "$PWD" "${variables[@]}" '' "$@"; } 2>/dev/null && take_steps
  echo "Countersign: $1 lost its connection to the app." >&2
  exit 126
}
