# Tells the gate that a watched command begins or has ended, and prints the gate's code for its proxy variables.
# main/features/confinement/watching is the other side. If anything fails it prints nothing, and the command is not watched.
# Code comes only from a file in the data folder, so a stranger on the port can make the shell run nothing.
folder=${0%/*}
read -r port <"$folder/port" && exec 3<>"/dev/tcp/127.0.0.1/$port" || exit
fields=("$1" "$PWD" "COUNTERSIGN_SHELL=$2")
[[ $1 == *.end ]] || for name in $(compgen -e); do fields+=("$name=${!name}"); done
printf '%s\0' "${fields[@]}" '' >&3
read -r -t 1 answer <&3 && [[ $answer == start ]] && printf %s "$(<"$folder/$1")"
