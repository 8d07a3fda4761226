#!/bin/sh
# Cleans up after the process that holds the other end of stdin, however that process ends.
# $1 is its scratch folder; $2 is how the environment entry of each process it started begins.
trap '' HUP INT QUIT TERM
folder=$1 marker=$2
read -r _

signal_all() {
    found=1
    for file in "$folder"/leader-*; do
        [ -e "$file" ] || continue
        leader=${file##*-}
        kill -s "$1" -- "-$leader" && found=0
        signal_listed "$1" "$(grep -slE "\) [^Z] [0-9]+ [0-9]+ $leader " /proc/[0-9]*/stat)"
    done
    signal_listed "$1" "$(grep -slzE "^$marker" /proc/[0-9]*/environ)"
    return $found
}

signal_listed() {
    for entry in $2; do
        entry=${entry#/proc/}
        kill -s "$1" "${entry%/*}" && found=0
    done
}

# The pause is a grace period, in which servers remove their sockets.
signal_all TERM && sleep 1 && signal_all KILL
rm -rf -- "$folder"
