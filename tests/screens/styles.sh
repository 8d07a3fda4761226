#!/bin/sh
show() { printf '\033[%sm%s\033[0m ' "$1" "$2"; }

show 1 bold; show 2 dim; show 3 italic; show 4 under; show 7 inverse
echo
for colour in 0 1 2 3 4 5 6 7; do show "3$colour" "3$colour"; done
echo
for colour in 1 2 4; do show "10$colour" '  '; done
show '38;5;208' orange; show '48;2;40;60;120' true; show 9 gone
echo
