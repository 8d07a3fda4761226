#!/bin/sh
# Cleans up after the process that holds the other end of stdin, however that process ends.
# $1 is its scratch folder, $2 the variable that holds a family's marker, and $3 the token in the
# markers of its families.
trap '' HUP INT QUIT TERM
folder=$1 variable=$2 token=$3
leaders=' ' spared=none
while read -r news subject; do
    case $news:$leaders in
        started:*) leaders="$leaders$subject " ;;
        ended:*" $subject "*) leaders="${leaders%% "$subject" *} ${leaders#* "$subject" }" ;;
        spared:*) spared="$spared|$subject" ;;
    esac
done

# The ids of the processes whose marker starts with the expression $1.
marked() {
    {
        grep -slzE "^$variable=$1" /proc/[0-9]*/environ
        grep -slE "^Max file locks +$1" /proc/[0-9]*/limits
    } | cut -d/ -f3
}

# Whether the process $1 has no terminal, and listens on a Unix socket or cannot be looked into.
is_service() {
    grep -sqE '\) . ([0-9]+ ){3}0 ' "/proc/$1/stat" || return
    files=$(ls -l "/proc/$1/fd") || return 0
    for inode in $listening; do
        case $files in *"socket:[$inode]"*) return 0 ;; esac
    done
    return 1
}

signal_all() {
    found=1
    for leader in $leaders; do
        kill -s "$1" -- "-$leader" && found=0
        for pid in $(grep -slE "\) [^Z] [0-9]+ [0-9]+ $leader " /proc/[0-9]*/stat | cut -d/ -f3); do
            kill -s "$1" "$pid" && found=0
        done
    done
    for pid in $(marked "[12]$token" | grep -vxF "$(marked "($spared)")"); do
        kill -s "$1" "$pid" && found=0
    done
    return $found
}

# Of a family that may spare a service and has one, only the leader's Unix session is ended.
listening=$(tr -s ' ' </proc/net/unix | cut -d' ' -f4,7 | sed -n 's/^00010000 //p')
for pid in $(marked "1$token"); do
    is_service "$pid" || continue
    for marker in $(cat "/proc/$pid/limits" "/proc/$pid/environ" | grep -aoE "1${token}[0-9]{7}"); do
        spared="$spared|$marker"
    done
done

# The pause is a grace period, in which servers remove their sockets.
signal_all TERM && sleep 1 && signal_all KILL
rm -rf -- "$folder"
