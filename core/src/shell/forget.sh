# shellcheck shell=sh
# Takes the lines that `integrate` has typed off the end of the history file $1, where a shell that
# saves each line at once has put them. The rule of helper.sh for quotes holds.
exec 2>/dev/null
for _ in 1 2 3; do
    size=$(wc -c <"$1") lines=1
    case $(tail -n 1 "$1") in *"]133;ttydrive-"*) ;; *) break ;; esac
    # bash may put a line with the time before each.
    case $(tail -n 2 "$1") in "#"[0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9]*) lines=2 ;; esac
    ours=$(tail -n $lines "$1" | wc -c)
    # Another shell may have added a line meanwhile.
    [ "$(wc -c <"$1")" = "$size" ] || break
    dd if=/dev/null of="$1" bs=1 seek=$((size - ours))
done
