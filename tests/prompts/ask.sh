#!/bin/bash
# Usage: bash ask.sh dialog|whiptail QUESTION...
# Asks each question in a box, and adds each answer to the file `got`.
program=$1
shift

box() { { "$program" "$@" >/dev/tty; } 2>&1; }

menu() {
    local title=$1 label items=() labels=("${@:2}")
    for label in "${labels[@]}"; do items+=("$((${#items[@]} / 2))" "$label"); done
    echo "${labels[$(box --menu "$title" 15 40 6 "${items[@]}")]}"
}

checklist() {
    local label state items=()
    for label in "${@:2}"; do
        [[ $label == 'Banana split' || $label == 'Town 38' ]] && state=on || state=off
        items+=("$label" '' "$state")
    done
    box --separate-output --checklist "$1" 15 40 6 "${items[@]}" | paste -sd,
}

for question; do
    case $question in
        text) answer=$(box --inputbox 'Your name' 9 40) ;;
        filled) answer=$(box --inputbox Folder 9 40 my-app) ;;
        port)
            answer=
            until ((answer > 1023)); do answer=$(box --inputbox Port 9 40 "$answer"); done
            ;;
        password) answer=$(box --passwordbox Password 9 40) ;;
        confirm) box --yesno 'Delete existing files?' 7 40 && answer=true || answer=false ;;
        menu) answer=$(menu Fruit Apple 'Banana split' Banana Cherry) ;;
        long) answer=$(menu Town 'Town '{1..40}) ;;
        ticks) answer=$(checklist Fruits Apple 'Banana split' Banana Cherry) ;;
        many) answer=$(checklist Towns 'Town '{1..40}) ;;
    esac
    echo "$answer" >>got
done
