# The hook that an installer gives a host, as a copy in the data folder. It only carries the host's payload to the gate
# and the answer back, so it needs nothing slower to start than bash 3.2. main/gate/endpoint/hook-route.ts is the other side.
#
#   hook HOST [--report | --start] [--job NAME] [--wait SECONDS]
#
# Without --report or --start it is asked about a call, and any failure exits with 2 and a reason, which blocks the call.
LC_ALL=C
home=${0%/*/*} host=$1 mode=ask job=$COUNTERSIGN_JOB wait=570

fail() {
  case $mode in
    ask) printf 'Countersign could not clear this call, so it did not run. %s\n' "$1" >&2 ;;
    start)
      # The gate would have added this, so that the session's commands can be confined once it is back.
      [[ $host == claude-code && $CLAUDE_ENV_FILE && $payload != *'"compact"'* ]] &&
        command -p cat "$home/hooks/claude-code-session" >>"$CLAUDE_ENV_FILE"
      printf '{"systemMessage":"Until Countersign answers, every tool is blocked. %s"}\n' "${1//[\"\\]/}"
      exit 0
      ;;
    report) exit 0 ;;
  esac
  exit 2
}

# Sets $text to its argument as a JSON string.
quote() {
  text=${1//\\/\\\\}
  text=\"${text//\"/\\\"}\"
}

# Sets $status and $body, within the given seconds. While a card waits, the gate sends a 102 every second.
receive() {
  local line length= deadline=$((SECONDS + $1))
  while ((SECONDS < deadline)) && IFS= read -r -n 1000 -t 20 line <&3; do
    case ${line%$'\r'} in
      'HTTP/1.1 '*) status=${line:9:3} ;;
      'Content-Length: '*) length=${line//[^0-9]/} ;;
      '')
        [[ $status == 102 ]] || { IFS= read -r -n "${length:-x}" -t 20 body <&3 && ((${#body} == length)); return; }
        # A host that is interrupted may end only the shell that started this. Hanging up withdraws the card.
        kill -0 $PPID || return
        ;;
    esac
  done 2>/dev/null
  return 1
}

connect() {
  { read -r port knock proof <"$home/endpoint.proof" && exec 3<>"/dev/tcp/127.0.0.1/$port"; } 2>/dev/null
}

shift
while (($#)); do
  case $1 in
    --report | --start) mode=${1#--} ;;
    --job=* | --wait=*) set -- "$1" "${1%%=*}" "${1#*=}" "${@:2}" ;;
    --job) job=$2 && shift ;;
    --wait) wait=$2 && shift ;;
    *) fail "The hook has no option $1." ;;
  esac
  shift
done
[[ $wait =~ ^[1-9][0-9]{0,4}(\.[0-9]+)?$ ]] || fail '--wait takes a number of seconds.'
trap 'fail "The hook was interrupted."' HUP INT TERM
trap '' PIPE

payload=$(command -p cat)
[[ $payload ]] || fail "The hook's payload is empty."
{ read -r badge <"$home/$host.badge"; } 2>/dev/null
[[ $badge ]] || fail 'The hook has no badge.'

# An app that is restarting would otherwise keep the reported call as "may have run".
until connect; do
  [[ $mode == report ]] && ((SECONDS < 10)) && command -p sleep 1 || fail 'Countersign is not running.'
done

# Only the gate that wrote endpoint.proof knows what follows the knock. Until it has said so, nothing else is sent.
printf 'GET /v1/proof?knock=%s HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n' "$knock" >&3 2>/dev/null
receive 20 || fail 'Countersign did not answer.'
[[ $proof && $body == "{\"proof\":\"$proof\"}" ]] || fail "Countersign is not running, and another program has its port."

variables=
for name in CLAUDE_CODE_SESSION_ID CLAUDE_CONFIG_DIR CLAUDE_ENV_FILE CLAUDE_PID CLAUDE_PROJECT_DIR CODEX_HOME GEMINI_CLI_HOME HOME PATH; do
  quote "${!name}"
  variables+=,\"$name\":$text
done
quote "$job"
request="{\"payload\":$payload,\"variables\":{${variables#,}},\"job\":$text,\"wait\":$wait}"
printf -v head '%s\r\n' "POST /v1/hooks/$host HTTP/1.1" 'Host: 127.0.0.1' "Authorization: Bearer $badge" \
  "Content-Length: $((${#request} + 1))" ''
# Bash itself writes line by line, and the network would hold the later pieces back for 40 ms.
command -p cat <<<"$head$request" >&3 2>/dev/null
receive $((${wait%.*} + 10)) || fail 'Countersign did not answer.'
if [[ $status != 200 ]]; then
  body=${body#*\"message\":\"}
  fail "${body%\"\}\}}"
fi
# Codex takes silence for a yes, and some answers for a failure.
[[ $host == codex && $body == '{}' ]] || printf '%s\n' "$body"
