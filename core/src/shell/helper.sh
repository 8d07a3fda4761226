# shellcheck shell=sh
# What a marked shell runs, as `sh -c`, to read from the terminal. All four shells keep it in
# single quotes, so it must hold no single quote and no doubled backslash.
mark() { printf "\033]133;%s;ttydrive=@NONCE@;%s\007" "$1" "${2-}" >/dev/tty; }
# Prints the text that is typed next, and fails unless all of it came. Each line is a piece between
# two percent signs, and the last line is the length of them all.
pieces() {
    length=0
    while IFS= read -r line; do
        case $line in
            "") return 1 ;;
            =*) [ "$line" = "=$length" ]; return ;;
            %*%) length=$((length + ${#line})) line=${line#?}; printf %b "${line%?}" ;;
        esac
    done
    return 1
}
exec </dev/tty 2>/dev/null
modes=$(stty -g) || exit
restore() { stty "$modes"; }
trap restore EXIT
trap "mark F; exit 1" INT QUIT
trap "" TSTP
if [ "$1" = drain ]; then
    # A reply that is under way may have more to send. See `reply_guard.rs`.
    tries=0
    while [ -n "$2" ] && read -r state <"$2.reply" && [ "$state" = busy ] && [ $((tries += 1)) -lt 500 ]; do
        sleep 0.002
    done
    [ -z "$2" ] || : >"$2.reply"
    # Input that the command left unread would be taken for the next command.
    stty -icanon -echo min 0 time 0
    # shellcheck disable=SC2046
    set -- $(od -An -v -tx1)
    [ $# = 0 ] || mark U ";$*"
else
    stty sane -echo
    mark R
    text=$(pieces) || { mark F; exit 1; }
    if [ "$1" = show ]; then printf "%s\n" "$text" >/dev/tty; fi
    if [ "$1" != message ]; then mark T; mark C direct; fi
    printf %s "$text"
fi
