# Marks zsh's prompts and commands. The prompt's end is marked by the line editor, so that themes
# may do as they like with the prompt itself.
__ttydrive_mark() { builtin printf '\033]133;%s;ttydrive=@NONCE@;%s\007' "$1" "${2-}" >/dev/tty; }
__ttydrive_start() { { local code=$?; __ttydrive_mark C; return $code; } 2>/dev/null; }
__ttydrive_done() {
    { local code=$?; __ttydrive_mark D "$code;${PWD//[[:cntrl:]]/?}"; __ttydrive_repair; } 2>/dev/null
}
__ttydrive_editing() {
    {
        case $CONTEXT in
            start) __ttydrive_mark B zsh; __ttydrive_repair ;;
            cont) __ttydrive_mark P ;;
        esac
    } 2>/dev/null
}
__ttydrive_hook() {
    emulate -L zsh
    local filler=$'%{\e]133;E;ttydrive=@NONCE@\a%}'
    HISTFILE=$__ttydrive_history SAVEHIST=0
    [[ $PROMPT_EOL_MARK == "$filler"* ]] || PROMPT_EOL_MARK=$filler${PROMPT_EOL_MARK-%B%S%#%s%b}
    precmd_functions=(__ttydrive_done ${precmd_functions:#__ttydrive_done})
    preexec_functions=(${preexec_functions:#__ttydrive_start_hook} __ttydrive_start_hook)
    [[ $widgets[zle-line-init] == user:azhw:* && -n ${__ttydrive_hooked-} ]] && return
    autoload -Uz add-zle-hook-widget
    add-zle-hook-widget line-init __ttydrive_editing && __ttydrive_hooked=1
}
__ttydrive_start_hook() { { __ttydrive_mark C; } 2>/dev/null; }
__ttydrive_repair() {
    local code=$?
    setopt interactive_comments no_bang_hist zle
    __ttydrive_hook
    return $code
}
zmodload zsh/zle zsh/zleparameter
__ttydrive_repair
