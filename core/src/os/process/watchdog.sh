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

# A variable can be copied to a stranger, so it counts only for our helpers, whose markers start with
# 3, and where no limit can carry a marker.
by_variable=.
grep -sqE '^Max file locks +[^ ]+ +unlimited' /proc/self/limits && by_variable=3

# The ids of the processes whose marker starts with the expression $1.
marked() {
    {
        grep -HszE "^$variable=$1" /proc/[0-9]*/environ | tr '\0' '\n' | grep "=$by_variable"
        grep -slE "^Max file locks +$1" /proc/[0-9]*/limits
    } | cut -d/ -f3
}

# Sets $parent, $session and $terminal to those of the process $1.
look_at() {
    read -r stat <"/proc/$1/stat" || return
    read -r _ parent _ session terminal _ <<END
${stat##*) }
END
}

# Whether the process $1 has no terminal, and listens on a Unix socket or cannot be looked into.
is_service() {
    look_at "$1" && [ "$terminal" = 0 ] || return
    files=$(ls -l "/proc/$1/fd") || return 0
    while read -r inode socket; do
        case $files in *"socket:[$inode]"*)
            case $files in *ptmx*) hosts="$hosts
${socket##*/}" ;; esac
            return 0
        esac
    done <<END
$listening
END
    return 1
}

# Whether the process $1, or one that it descends from, belongs to a service.
is_served() {
    look_at "$1" || return
    case $served in *" $session "*) return 0 ;; esac
    # What was started in a multiplexer's window has a variable that names its socket.
    grep -sqzF "$hosts" "/proc/$1/environ" && return
    is_served "$parent"
}

signal_all() {
    found=1
    for leader in $leaders; do
        kill -s "$1" -- "-$leader" && found=0
        followers=$(grep -slE "\) [^Z] [0-9]+ [0-9]+ $leader " /proc/[0-9]*/stat | cut -d/ -f3)
        for pid in $followers; do
            kill -s "$1" "$pid" && found=0
        done
    done
    for pid in $(marked "[123]$token" | grep -vxF "$(marked "($spared)")"); do
        is_served "$pid" || { look_at "$pid" && is_served "$session"; } ||
            { kill -s "$1" "$pid" && found=0; }
    done
    return $found
}

# A family whose marker starts with 1 spares its shared services, as `close` does.
listening=$(tr -s ' ' </proc/net/unix | cut -d' ' -f4,7- | sed -n 's/^00010000 //p')
served=' ' hosts="no host of $token"
for pid in $(marked "1$token"); do
    is_service "$pid" && served="$served$session "
done

# The pause is a grace period, in which servers remove their sockets.
signal_all TERM && sleep 1 && signal_all KILL
rm -rf -- "$folder"
