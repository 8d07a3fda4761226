# Marks zsh's prompts and commands, and takes commands at Ctrl+^. The prompt's end is marked by the
# line editor, so that themes may do as they like with the prompt itself.
[[ -o \aliases ]] && __ttydrive_aliases=on || __ttydrive_aliases=off
\builtin \unsetopt \aliases
__ttydrive_file=@FILE@ __ttydrive_far=@FAR@ __ttydrive_helper=@HELPER@ __ttydrive_watcher=@WATCHER@
[[ -r /proc/$$/stat ]] || __ttydrive_watcher=
[[ -r $__ttydrive_file ]] || __ttydrive_file=
__ttydrive_traits=v2,key${__ttydrive_file:+,file}${__ttydrive_far:+,far}${__ttydrive_watcher:+,watched}
__ttydrive_watching=
__ttydrive_handed= __ttydrive_due= __ttydrive_ticket= __ttydrive_open= __ttydrive_is_hooked=
__ttydrive_mark() { builtin printf '\033]133;%s;ttydrive=@NONCE@;%s\007' "$1" "${2-}" >/dev/tty; }
__ttydrive_help() { command sh -c "$__ttydrive_helper" sh "$1" "$__ttydrive_file"; }
# Starts watcher.sh. Its text is kept off the command line, which `ps` would show.
__ttydrive_watch() { command env __ttydrive="$__ttydrive_watcher" sh -c 'eval "$__ttydrive"' ttydrive $$ "$__ttydrive_watching"; }
__ttydrive_unwatch() { [[ -z $__ttydrive_watching ]] || builtin kill -s CONT "${__ttydrive_watching%%,*}" || :; }

# A scheduled command runs before the next prompt even if all the hooks have been replaced.
__ttydrive_starting() {
    {
        __ttydrive_due=1
        [[ ! -o all_export ]] || builtin typeset -g +x __ttydrive_handed
        builtin sched +0 __ttydrive_check
        [[ -z $__ttydrive_watcher ]] || __ttydrive_watching=$(__ttydrive_watch) || :
        __ttydrive_mark C
    } 2>/dev/null
}
__ttydrive_check() { { local code=$?; __ttydrive_finish $code "$__ttydrive_due"; return $code; } 2>/dev/null; }
__ttydrive_done() { { __ttydrive_finish $? 1; } 2>/dev/null; }
__ttydrive_finish() {
    [[ -n $2 ]] && ! builtin zle || return 0
    __ttydrive_unwatch
    __ttydrive_mark D "$1;${PWD//[[:cntrl:]]/?}"
    if [[ -n $__ttydrive_handed && -n $__ttydrive_far || -n $__ttydrive_file && -s $__ttydrive_file.reply ]]; then
        __ttydrive_help drain
    fi
    __ttydrive_handed= __ttydrive_due=
    __ttydrive_repair
    __ttydrive_is_hooked=
}
__ttydrive_editing() {
    {
        __ttydrive_is_hooked=1
        if [[ $CONTEXT == cont ]]; then
            __ttydrive_handed= __ttydrive_open=1
            __ttydrive_mark P
        elif [[ $CONTEXT == start ]]; then
            # An interrupt has cut the hooks short.
            [[ -z $__ttydrive_due$__ttydrive_handed ]] || { __ttydrive_unwatch; __ttydrive_mark L; }
            # Under a trap, no hook runs after a line that Ctrl+C has dropped.
            [[ -z $__ttydrive_open ]] || __ttydrive_mark D
            __ttydrive_handed= __ttydrive_due= __ttydrive_open=
            __ttydrive_repair
            if [[ -t 1 || ! -p /dev/fd/1 ]]; then __ttydrive_mark B "zsh;$__ttydrive_traits"; else __ttydrive_mark B "zsh;$__ttydrive_traits,piped"; fi
        fi
        return 0
    } 2>/dev/null
}
# The user's hooks see the line on its way out, and must not change it. The command itself may use
# the editor too, as `vared` does.
__ttydrive_leaving() {
    if [[ -n $__ttydrive_handed && $CONTEXT == start ]]; then BUFFER=$__ttydrive_handed; fi
}
# 2 keeps a line out of the history file.
__ttydrive_remember() { return 2; }

__ttydrive_take() {
    {
        builtin emulate -L zsh
        local text ticket line=${BUFFER//$'\036'}
        if [[ -n $__ttydrive_file ]]; then text=$(<$__ttydrive_file); else text=$(__ttydrive_help message); fi
        text=${text%%$'\0'*}
        ticket=${text%% *}
        if [[ $CONTEXT != start ]]; then
            return 0
        elif [[ $ticket != @SHELL@-* || ${ticket%!} == $__ttydrive_ticket ]]; then
            __ttydrive_mark L
            __ttydrive_editing
            return 0
        elif [[ -n $line && $ticket != *! ]]; then
            BUFFER=$line
            __ttydrive_mark O ";${line//[[:cntrl:]]}"
            return 0
        fi
        __ttydrive_ticket=${ticket%!} __ttydrive_handed=${text#* }
        BUFFER=$__ttydrive_handed POSTDISPLAY=
        CURSOR=$#BUFFER
        __ttydrive_mark T
        builtin zle .accept-line
    } 2>/dev/null
}

__ttydrive_repair() {
    builtin setopt interactive_comments no_bang_hist zle
    __ttydrive_hook
}
__ttydrive_hook() {
    builtin emulate -L zsh
    # `set -a` would pass our variables on to every program, and with them the last command.
    builtin typeset -g +x -m '__ttydrive_*'
    local map hooks filler=$'%{\e]133;E;ttydrive=@NONCE@\a%}'
    if [[ -n @KEEPS_HISTORY@ ]]; then
        :
    elif [[ ${(t)HISTFILE} == *readonly* ]]; then
        zshaddhistory_functions=(__ttydrive_remember ${zshaddhistory_functions:#__ttydrive_*})
    else
        HISTFILE=$__ttydrive_history
    fi
    # zsh looks at `bang_hist` before any hook has run, and at these only as it reads the line.
    [[ ${(t)histchars} == *readonly* ]] || histchars=$'\001\002#'
    [[ -n @KEEPS_HISTORY@ || ${(t)SAVEHIST} == *readonly* ]] || SAVEHIST=0
    if [[ $PROMPT_EOL_MARK != "$filler"* && ${(t)PROMPT_EOL_MARK} != *readonly* ]]; then
        PROMPT_EOL_MARK=$filler${PROMPT_EOL_MARK-%B%S%#%s%b}
    fi
    precmd_functions=(__ttydrive_done ${precmd_functions:#__ttydrive_*})
    preexec_functions=(${preexec_functions:#__ttydrive_*} __ttydrive_starting)
    builtin sched "-${zsh_scheduled_events[(i)*__ttydrive_check]}" 2>/dev/null
    builtin zle -N __ttydrive_take
    for map in main vicmd; do builtin bindkey -M $map '^^' __ttydrive_take; done
    # A plug-in that has wrapped a hook still calls it. Added again, it would call itself.
    [[ -n $__ttydrive_is_hooked && -n ${widgets[(R)user:azhw:zle-line-init]} ]] || __ttydrive_add line-init __ttydrive_editing
    [[ -n $__ttydrive_is_hooked && -n ${widgets[(R)user:azhw:zle-line-finish]} ]] || __ttydrive_add line-finish __ttydrive_leaving
    # The first hook that fails stops the rest.
    builtin zstyle -g hooks zle-line-init widgets
    [[ $hooks[1] == 0:__ttydrive_editing ]] || builtin zstyle zle-line-init widgets 0:__ttydrive_editing ${hooks:#*:__ttydrive_editing}
}
__ttydrive_add() {
    builtin emulate zsh -c '\builtin \autoload -Uz add-zle-hook-widget'
    # Once another widget has taken its place, the hook is not set up again unless it is forgotten.
    add-zle-hook-widget -d $1 $2
    add-zle-hook-widget $1 $2
}
builtin zmodload zsh/zle zsh/zleparameter zsh/sched zsh/zutil zsh/parameter
__ttydrive_repair
options[aliases]=$__ttydrive_aliases
