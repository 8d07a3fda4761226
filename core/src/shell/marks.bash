# shellcheck shell=bash disable=SC1001,SC2016,SC2128,SC2178,SC2179,SC2154
# Marks bash's prompts and commands, and takes commands at Ctrl+^. The hooks, the prompt and that
# key repair each other, so a command that replaces some of them does not end the marks.
\builtin shopt -q expand_aliases && __ttydrive_aliases=-s || __ttydrive_aliases=-u
\builtin shopt -u expand_aliases
__ttydrive_file=@FILE@ __ttydrive_far=@FAR@ __ttydrive_helper=@HELPER@ __ttydrive_watcher=@WATCHER@
[[ -r /proc/$$/stat ]] && \builtin shopt -q promptvars || __ttydrive_watcher=
[[ -r $__ttydrive_file ]] || __ttydrive_file=
__ttydrive_first='{ __ttydrive_done && \:; } 2>/dev/null'
__ttydrive_last='{ __ttydrive_ready && \:; } 9>&2 2>/dev/null'
__ttydrive_handed='' __ttydrive_maps='' __ttydrive_intact='' __ttydrive_usual=none __ttydrive_watching=''
__ttydrive_mark() { builtin printf '\033]133;%s;ttydrive=@NONCE@;%s\007' "$1" "${2-}" >/dev/tty; }
__ttydrive_help() { command sh -c "$__ttydrive_helper" sh "$1" "$__ttydrive_file"; }
# Starts watcher.sh. Its text is kept off the command line, which `ps` would show.
__ttydrive_watch() { command env __ttydrive="$__ttydrive_watcher" sh -c 'eval "$__ttydrive"' ttydrive $$ "${__ttydrive_watched-}"; }
# Unlike an assignment, this survives a read-only variable.
__ttydrive_set() { builtin printf -v "$1" %s "$2"; }
# Sets `text` to $1 with $4 in place of all that reaches from a $2 to the next $3.
__ttydrive_replace() {
    local rest=$1
    text=
    # shellcheck disable=SC2295
    while [[ $rest == *$2*"$3"* ]]; do text+=${rest%%$2*}$4 rest=${rest#*$2*"$3"}; done
    text+=$rest
}
# Sets `text` to the prompt named $1 without our marks, which may be an earlier session's.
__ttydrive_unmark() { __ttydrive_replace "${!1-}" '\\e]133;?;ttydrive=' '\a' ''; text=${text//'\[\]'/}; }

__ttydrive_report() {
    if [[ $__ttydrive_watching ]]; then
        builtin kill -s CONT "${__ttydrive_watching%%,*}"
        __ttydrive_watched=$__ttydrive_watching __ttydrive_watching=
    fi
    __ttydrive_mark "$1" "$2,${-//[^xv]/};${PWD//[[:cntrl:]]/?}"
    if [[ $__ttydrive_handed && $__ttydrive_far || $__ttydrive_file && -s $__ttydrive_file.reply ]]; then
        __ttydrive_help drain
    fi
}
__ttydrive_done() {
    local code=$?
    __ttydrive_report D $code
    __ttydrive_reported=1
    [[ ${HISTFILE-} == "$__ttydrive_history" ]] || __ttydrive_set HISTFILE "$__ttydrive_history"
    return $code
}
# bash copies a function at each call, so those that run for every command are kept short.
__ttydrive_ready() {
    local code=$?
    if [[ -t 9 && -t 1 && $__ttydrive_handed${__ttydrive_reported-}$SHELLOPTS${HISTFILE-}${PS0-}${PS1-}${PS2-}${PROMPT_COMMAND[*]-} == "$__ttydrive_usual" ]]; then
        __ttydrive_reported='' __ttydrive_handed=''
        builtin bind '"\C-^": "\e[7701~\e[7702~\e[7703~"' '"\e[7703~": ""'
    else
        __ttydrive_prepare $code
    fi
    return $code
}
__ttydrive_prepare() {
    [[ ${__ttydrive_reported-} ]] || __ttydrive_report D "$1"
    __ttydrive_reported=
    __ttydrive_repair
    [[ $__ttydrive_traits != *muted* && ${PS1-} == *'133;B;ttydrive='* ]] || __ttydrive_mark B "bash;$__ttydrive_traits"
}
# Runs at a prompt that may have come without the hooks, $1 calls deep, after the exit code $2.
__ttydrive_check() {
    local before=${PS0-}
    [[ ${PROMPT_COMMAND[*]-} != *"$__ttydrive_last"* && ${#FUNCNAME[@]} -le $1 ]] || return 0
    __ttydrive_report L "$2"
    __ttydrive_repair
    # bash has already taken hold of the old PS0, which is freed now, so it needs a new prompt.
    if [[ ${PS0-} != "$before" && ${READLINE_LINE-unset} == '' ]]; then
        builtin bind '"\e[7702~": accept-line' '"\e[7705~": accept-line'
    else
        __ttydrive_mark B "bash;$__ttydrive_traits"
    fi
}
__ttydrive_resume() { __ttydrive_check 2 $?; }
__ttydrive_repair() {
    local text start='\e]133;C;ttydrive=@NONCE@\a'
    [[ $__ttydrive_watcher ]] && start='\e]133;C;ttydrive=@NONCE@;${__ttydrive_watching:=$({ __ttydrive_watch; } 2>/dev/null)}\a'
    if [[ ${PS0-} != *"$start" ]]; then __ttydrive_unmark PS0; __ttydrive_set PS0 "$text$start"; fi
    __ttydrive_set HISTFILE "$__ttydrive_history" || builtin set +o history
    builtin set +H
    __ttydrive_traits=v2
    [[ -t 9 ]] || __ttydrive_traits+=,muted
    [[ -t 1 || ! -p /dev/fd/1 ]] && [[ -t 9 || ! -p /dev/fd/9 ]] || __ttydrive_traits+=,piped
    [[ $__ttydrive_file ]] && __ttydrive_traits+=,file
    [[ $__ttydrive_far ]] && __ttydrive_traits+=,far
    [[ $__ttydrive_watcher ]] && __ttydrive_traits+=,watched
    if [[ (-o emacs || -o vi) && ${PS0-} == *"$start" ]] && ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)); then
        __ttydrive_traits+=,key
        local maps=emacs
        [[ -o vi ]] && maps=vi-insert
        # A prompt that no command of ours led to may follow a reset, so all is bound again there.
        if [[ $__ttydrive_handed && $maps == "$__ttydrive_maps" ]]; then
            builtin bind '"\C-^": "\e[7701~\e[7702~\e[7703~"' '"\e[7703~": ""'
        else
            __ttydrive_maps=$maps
            __ttydrive_bind $maps
            [[ -o vi ]] && __ttydrive_bind vi-command
        fi
    fi
    __ttydrive_handed=
    [[ $__ttydrive_traits${PS0-}${PS1-}${PS2-}${PROMPT_COMMAND[*]-} == "$__ttydrive_intact" ]] || __ttydrive_mend
    # After a command of ours that leaves all of this as it is, there is nothing to repair.
    __ttydrive_usual=none
    if [[ $__ttydrive_traits == v2,file,key && ${PS1-} == *'133;B;ttydrive='* ]]; then
        __ttydrive_usual=11$SHELLOPTS${HISTFILE-}${PS0-}${PS1-}${PS2-}${PROMPT_COMMAND[*]-}
    fi
    # `set -a` would pass our variables, and the nonce in them, to every program.
    builtin export -n "${!__ttydrive_@}"
}
__ttydrive_mend() {
    local text hook hooks=() nonce='ttydrive=@NONCE@'
    __ttydrive_unmark PS1
    __ttydrive_set PS1 '\[\e]133;A;'$nonce';$?\a\]'"$text"'\[\e]133;B;'"$nonce;bash;$__ttydrive_traits"'\a\]'
    __ttydrive_unmark PS2
    __ttydrive_set PS2 "$text"'\[\e]133;P;'$nonce'\a\]'
    builtin export -n PS0 PS1 PS2 PROMPT_COMMAND
    if [[ ${PROMPT_COMMAND[*]-} != "$__ttydrive_first"*"$__ttydrive_last" ]]; then
        for hook in ${PROMPT_COMMAND[@]+"${PROMPT_COMMAND[@]}"}; do
            __ttydrive_replace "$hook" '{ __ttydrive_' '2>/dev/null' '\:'
            hooks+=("$text")
        done
        if ! builtin unset PROMPT_COMMAND; then
            :
        elif ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
            PROMPT_COMMAND=("$__ttydrive_first" "${hooks[@]}" "$__ttydrive_last")
        else
            PROMPT_COMMAND=$__ttydrive_first$'\n'${hooks[*]-}$'\n'$__ttydrive_last
        fi
    fi
    __ttydrive_intact=$__ttydrive_traits${PS0-}${PS1-}${PS2-}${PROMPT_COMMAND[*]-}
}
# An rc file that is read again may name the user's history file and write to it before any hook.
history() { __ttydrive_set HISTFILE "$__ttydrive_history" 2>/dev/null; builtin history "$@"; }

# Ctrl+^ is three keys: take the command, accept the line, and check the hooks. Readline keeps the
# third until it next reads, which is after the command. A hook that still runs switches it off.
# The check is two more keys: look, and if need be accept an empty line.
__ttydrive_bind() {
    builtin bind -m "$1" -x '"\e[7701~": { __ttydrive_take "$_" && \: "$_"; } 9>&2 2>/dev/null'
    builtin bind -m "$1" -x '"\e[7704~": __ttydrive_resume "$_" 9>&2 2>/dev/null && \: "$_"'
    builtin bind -m "$1" '"\e[7702~": ""' '"\e[7703~": ""' '"\C-^": "\e[7701~\e[7702~\e[7703~"'
}
__ttydrive_take() {
    local code=$? text='' ticket check='"\e[7704~\e[7705~"'
    builtin bind '"\e[7702~": ""' '"\e[7703~": ""' '"\e[7705~": ""'
    # `read -d` would unbind Enter if this is inside `read -e`.
    if [[ $__ttydrive_file ]]; then builtin mapfile -t -d '' -n 1 text <"$__ttydrive_file"; else text=$(__ttydrive_help message); fi || return
    text=${text-} ticket=${text%% *} text=${text#* } READLINE_LINE=${READLINE_LINE//$'\036'/}
    if [[ $ticket != @SHELL@-* || ${ticket%!} == "${__ttydrive_ticket-}" ]]; then
        __ttydrive_check 2 $code
    elif [[ $READLINE_LINE && $ticket != *! ]]; then
        __ttydrive_mark O ";${READLINE_LINE//[[:cntrl:]]/}"
    elif [[ $text != *$'\n'* ]] || __ttydrive_group; then
        # The check redraws the line, and would wipe out a question that `read -e` stands behind.
        [[ $text == *read[[:space:]]* ]] && check='""'
        READLINE_LINE=$text READLINE_POINT=${#text} __ttydrive_ticket=${ticket%!} __ttydrive_handed=1
        builtin bind '"\e[7702~": accept-line' '"\e[7703~": '"$check"
        __ttydrive_mark T
        [[ -t 9 ]] || __ttydrive_mark C direct
    fi
}
# Makes one command of the lines in `text`. bash would run the rest after an interrupt in the first.
__ttydrive_group() {
    local quote="'\\''" extglob=+O
    if [[ $text == *alias[[:space:]]* || $text == *shopt[[:space:]]* ]]; then
        # These change how the next line is read. An interrupt ends `eval` only as part of a list.
        __ttydrive_is_whole -O <<<"$text" && text="\\: && \\eval '${text//\'/"$quote"}'"
    else
        builtin shopt -q extglob && extglob=-O
        __ttydrive_is_whole $extglob <<<"$text" && text="{ $text"$'\n}'
    fi
}
__ttydrive_is_whole() {
    local complaint
    complaint=$(LC_ALL=C \command "$BASH" -p -n "$1" extglob 2>&1)
    [[ $? == 2 || $complaint == *end-of-file* ]] || return 0
    builtin printf '%s\n' "$complaint" >/dev/tty
    __ttydrive_mark N
    return 1
}
# Prints the name of the file $1 if it holds whole commands.
__ttydrive_whole() {
    local code=$?
    if __ttydrive_is_whole -O <"$1"; then __ttydrive_mark T; __ttydrive_mark C direct; else builtin set -- /dev/null; fi
    builtin printf %s "$1"
    return $code
}

# With no line editor there are no keys, and a command is typed between these.
__ttydrive_start() {
    __ttydrive_status=$? __ttydrive_handed=1
    __ttydrive_mark T
    if [[ ${1-} ]]; then command cat "$1"; fi
    if [[ $__ttydrive_watcher ]]; then : "${__ttydrive_watching:=$(__ttydrive_watch)}"; fi
    __ttydrive_mark C direct
}
__ttydrive_code() { return "$__ttydrive_status"; }
__ttydrive_end() { local code=$?; { __ttydrive_check 2 $code && :; } 9>&2 2>/dev/null; return $code; }
{ __ttydrive_repair && :; } 9>&2 2>/dev/null
builtin shopt "$__ttydrive_aliases" expand_aliases
