#!/bin/bash
items=(Open Save Quit)
selected=0
stty -echo
printf '\e[?25l'
while :; do
    printf '\e[H\e[44m\e[K time %s\e[0m\n' "$(date +%s)"
    for index in "${!items[@]}"; do
        printf '\e[%sm %s \e[0m\n' "$((index == selected ? 7 : 0))" "${items[index]}"
    done
    read -rsn3 key || exit
    case $key in
        $'\e[A') selected=$((selected - 1)) ;;
        $'\e[B') selected=$((selected + 1)) ;;
    esac
done
