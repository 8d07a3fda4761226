# shellcheck shell=sh disable=SC2086
# What a far shell runs, as `sh -c`, when a command starts. It leaves a process that reports what
# the terminal's foreground sleeps in, until SIGCONT says that the command has ended. Reading the
# reports is left to `os/probe/far.rs`. $1 is the shell's process id, and $2 is what this printed
# the last time, which starts with the watcher's id. The rule of helper.sh for quotes holds.
exec 2>/dev/null
IFS=, && set -- "$1" $2 && unset IFS
shell=$1 earlier=$2 stays=$3 zombie=$4 since=$5
export LC_ALL=C
mark() { printf "\033]133;W;ttydrive=@NONCE@;%s %.900s\007" "$self" "$1" >/dev/tty || exit; }
entry() {
    read -r line <"/proc/$1/stat" || return
    name=${line#*\(} && set -- ${line##*\) }
    name=${name%\)*} state=$1 group=$3 device=$5 foreground=$6 stack=${26}
}
# Sets `members` to the threads of the foreground, and `progress` to a text that changes whenever
# one of them runs. Fails if the foreground is at work.
scan() {
    entry "$shell" && [ "$foreground" -gt 0 ] || exit
    members="" progress="" wanted=$foreground terminal_device=$device count=0
    set -- "$shell"
    # shellcheck disable=SC2046
    [ -e "/proc/$1/task/$1/children" ] || set -- $(grep -l ") . [0-9]* $wanted " /proc/[0-9]*/stat | cut -d/ -f3)
    while [ $# != 0 ] && [ $((count += 1)) -le 100 ]; do
        pid=$1 threads=0
        shift
        if [ "$pid" = "$self" ] || ! entry "$pid" || [ "$device" != "$terminal_device" ]; then continue; fi
        case $group:$state in "$wanted":[RD]) return 1 ;; *:Z) continue ;; esac
        for task in "/proc/$pid"/task/*; do
            [ $((threads += 1)) -le 32 ] || break
            children="" turns=""
            read -r children <"$task/children"
            set -- "$@" $children
            [ "$group" = "$wanted" ] || continue
            read -r turns <"$task/schedstat"
            members="$members ${task#/proc/}" progress="$progress $task ${turns:-$((unknown += 1))}"
        done
    done
    [ -n "$members" ]
}
describe_process() {
    entry "$1" || return
    files=,
    for file in "/proc/$1"/fd/*; do
        kind=o
        # shellcheck disable=SC3013
        if [ "$file" -ef "$terminal" ] || [ "$file" -ef /dev/tty ]; then kind=t
        elif [ "$file" -ef /dev/ptmx ] || [ "$file" -ef /dev/pts/ptmx ]; then kind=m
        elif [ -f "$file" ] || [ -d "$file" ] || [ "$file" -ef /dev/null ] || [ "$file" -ef /dev/urandom ]; then continue
        elif [ -p "$file" ]; then kind=p
        elif [ ! -S "$file" ]; then
            while read -r key watched _; do
                [ "$key" = tfd: ] && [ ${#files} -lt 400 ] && files=${files}e$watched,
            done <"/proc/$1/fdinfo/${file##*/}"
        fi
        files=$files$kind${file##*/},
        [ ${#files} -lt 400 ] || break
    done
    case $name in *[!A-Za-z0-9._+-]* | "") name=- ;; esac
    facts="$facts;process $1 $stack $files $name $(tr -c "!-:<-~" "[ *]" <"/proc/$1/cmdline")"
}
describe() {
    facts="" pid=""
    for task in $members; do
        [ "$pid" = "${task%%/*}" ] || describe_process "${task%%/*}" || return
        pid=${task%%/*} channel="" call=""
        read -r channel <"/proc/$task/wchan"
        read -r call <"/proc/$task/syscall"
        entry "$task" && facts="$facts;thread ${task##*/} $state ${channel:-0} $call"
    done
    settings=" $(stty -a </dev/tty | tr "\n" " ") " facts="${facts#;};end $shell $shell_stack"
    for mode in icanon echo opost icrnl "kill = ^U;" "eof = ^D;"; do
        case $settings in *" $mode "*) facts="$facts ${mode%% *}" ;; esac
    done
}
report() {
    mark look
    scan || return
    # The facts hold only if nothing has run while they were gathered.
    if [ "$progress" != "$described" ]; then
        described=$progress
        mark woke
        if ! describe || ! scan || [ "$progress" != "$described" ]; then described=""; return 1; fi
    fi
    rest="$facts;"
    while [ -n "$rest" ]; do
        mark "${rest%%;*}"
        rest=${rest#*;}
    done
}
pause() {
    sleep "$1" &
    wait $! && return
    # A signal has cut the wait short, or this `sleep` takes only whole seconds.
    if [ $? -gt 128 ]; then kill $!; wait; else sleep 1; fi
}
watch() {
    read -r self _ </proc/self/stat
    is_over="" seen="" described="" told="" hurry=3 changes=0 unknown=0
    trap "" INT QUIT TSTP TTIN TTOU
    trap "is_over=1" CONT
    trap "is_over=" URG
    # This lets the shell go on, and a quick command is over at once, so all is set up before.
    exec >/dev/null
    while :; do
        # It looks often just after a change, unless the changes never stop.
        if [ "$hurry" = 0 ]; then pause 0.15; elif [ "$changes" -gt 30 ]; then pause 0.1; else pause 0.025; fi
        if [ -n "$is_over" ]; then
            [ -n "$stays" ] || exit 0
            while [ -n "$is_over" ]; do entry "$shell" && [ "$foreground" -gt 0 ] || exit; pause 1; done
            told="" hurry=3 changes=0
        elif scan && { [ "$progress" = "$seen" ] || [ "$changes" -gt 1 ]; } && report; then
            told=""
        elif [ -z "$told" ]; then
            mark busy
            told=1
        fi
        if [ "$progress" != "$seen" ]; then hurry=4 changes=$((changes + 1)); else hurry=$((hurry - (hurry > 0))) changes=0; fi
        seen=$progress
    done
}
if [ -n "$stays" ] && entry "$earlier" && [ "$state" != Z ] && kill -s URG "$earlier"; then
    printf %s "$earlier,$stays"
    exit
fi
# In many containers nothing reaps orphans, and each watcher that ended would be left as a zombie.
# Once that shows, one watcher stays, asleep between commands.
IFS=. read -r now _ </proc/uptime
if [ -z "$zombie" ] || ! entry "$zombie" || [ "$state" != Z ]; then
    zombie=$earlier since=$now
elif [ $((now - since)) -gt 3 ]; then
    stays=1
fi
terminal=$(tty) && entry "$shell" || exit
shell_stack=$stack
# The substitution lasts until the watcher is set up. That of fish would not.
printf %s "$(watch & printf %s $!),$stays,$zombie,$since"
