# shellcheck shell=sh disable=SC2016,SC2034
# Marks the prompts of a POSIX shell, which has no hooks. The escape character is kept in a
# variable of its own, so that printing the prompt's definition prints no mark.
__ttydrive_esc=$(printf '\033') __ttydrive_bel=$(printf '\007')
__ttydrive_d='${__ttydrive_esc}]133;D;ttydrive=@NONCE@;$?${__ttydrive_bel}'
__ttydrive_b='${__ttydrive_esc}]133;B;ttydrive=@NONCE@;dash${__ttydrive_bel}'
__ttydrive_start() {
    set -- $?
    printf '\033]133;C;ttydrive=@NONCE@\007' >/dev/tty
    return "$1"
}
__ttydrive_repair() {
    set -- $? "${PS1-}" "${PS2-}"
    for __ttydrive_old in "$__ttydrive_d" "$__ttydrive_b"; do
        case $2 in
            *"$__ttydrive_old"*) set -- "$1" "${2%%"$__ttydrive_old"*}${2#*"$__ttydrive_old"}" "$3" ;;
        esac
    done
    # The prompt goes to standard error, wherever that is now.
    [ -t 2 ] || printf '\033]133;D;ttydrive=@NONCE@;%s\007' "$1" >/dev/tty
    # Unsetting stops them being exported to shells that lack the rest.
    unset PS1 PS2
    PS1=$__ttydrive_d$2$__ttydrive_b
    PS2=${3%%'${__ttydrive_esc}'*}'${__ttydrive_esc}]133;P;ttydrive=@NONCE@${__ttydrive_bel}'
    return "$1"
}
__ttydrive_repair
