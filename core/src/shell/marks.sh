# shellcheck shell=sh disable=SC1001,SC2016,SC2034
# Marks the prompts of a POSIX shell, which has no hooks and no keys to bind. A backslash keeps an
# alias off a command's name. The escape character is kept in a variable of its own, so that
# printing the prompt's definition prints no mark.
__ttydrive_file=@FILE@ __ttydrive_far=@FAR@ __ttydrive_helper=@HELPER@ __ttydrive_watcher=@WATCHER@
\command test -r /proc/$$/stat || __ttydrive_watcher=
__ttydrive_esc=$(\command printf '\033') __ttydrive_bel=$(\command printf '\007')
__ttydrive_traits=v2${__ttydrive_far:+,far}${__ttydrive_watcher:+,watched} __ttydrive_watching=
\command test ! -r "$__ttydrive_file" || __ttydrive_traits=$__ttydrive_traits,file
# Any POSIX shell is treated as dash is, and says its own name after that.
__ttydrive_kind=${0##*/} && __ttydrive_kind=${__ttydrive_kind#-}
case $__ttydrive_kind in *[!a-z0-9]* | '') __ttydrive_kind=dash ;; *) __ttydrive_kind=dash:$__ttydrive_kind ;; esac
__ttydrive_mark() { \command printf '\033]133;%s;ttydrive=@NONCE@;%s\007' "$1" "${2-}" >/dev/tty; }
__ttydrive_help() { \command sh -c "$__ttydrive_helper" sh "$1" "$__ttydrive_file"; }
# Starts watcher.sh. Its text is kept off the command line, which `ps` would show.
__ttydrive_watch() { \command env __ttydrive="$__ttydrive_watcher" sh -c 'eval "$__ttydrive"' ttydrive $$ "$__ttydrive_watching"; }
__ttydrive_unwatch() { \command kill -s CONT "${__ttydrive_watching%%,*}" 2>/dev/null; }
# A command that is not plain is typed between these.
__ttydrive_start() {
    __ttydrive_status=$?
    __ttydrive_mark T
    case ${1-} in ?*) \command cat "$1" ;; esac
    case $__ttydrive_watcher in ?*) __ttydrive_watching=$(__ttydrive_watch) ;; esac
    __ttydrive_mark C direct
}
__ttydrive_code() { \return "$__ttydrive_status"; }
# Marks a command's end, then throws away what it left unread of a reply, or with $2 of any input.
__ttydrive_report() {
    __ttydrive_mark D "$1"
    if \command test -n "${2-}" -o -s "${__ttydrive_file:-/dev/null/}.reply"; then
        __ttydrive_help drain
    fi
}
__ttydrive_end() {
    \set -- $?
    __ttydrive_report "$1,$-" "$__ttydrive_far"
    # The prompt goes to standard error, wherever that is now, and it may be read-only.
    if ! \command eval __ttydrive_repair 2>/dev/null || ! \command test -t 2; then
        __ttydrive_mark B "$__ttydrive_kind;$__ttydrive_traits,muted"
    fi
    \return "$1"
}
# Sets __ttydrive_text to $1 without the marks in it.
__ttydrive_unmark() {
    case $1 in
        *'${__ttydrive_esc}'*'${__ttydrive_bel}'*)
            __ttydrive_unmark "${1%%'${__ttydrive_esc}'*}${1#*'${__ttydrive_bel}'}" ;;
        *) __ttydrive_text=$1 ;;
    esac
}
__ttydrive_repair() {
    __ttydrive_unmark "${PS2-}"
    \set -- "$__ttydrive_text" '${__ttydrive_esc}]133;' ';ttydrive=@NONCE@;' '${__ttydrive_bel}'
    __ttydrive_unmark "${PS1-}"
    # Unsetting stops them being exported to shells that lack the rest.
    \unset PS1 PS2
    PS1="${2}D$3\$?\$({ __ttydrive_report \$?;${__ttydrive_watcher:+ __ttydrive_unwatch;} } 2>/dev/null)$4$__ttydrive_text${2}B$3$__ttydrive_kind;$__ttydrive_traits$4" PS2="$1${2}P$3$4"
}
\command eval __ttydrive_repair 2>/dev/null || __ttydrive_mark B "$__ttydrive_kind;$__ttydrive_traits,muted"
