# shellcheck shell=bash disable=SC2016,SC2128,SC2178,SC2179,SC2154
# Marks bash's prompts and commands. The hooks and the prompt repair each other, so a command
# that replaces one of them does not end the marks.
__ttydrive_mark() { builtin printf '\033]133;%s;ttydrive=@NONCE@;%s\007' "$1" "${2-}" >/dev/tty; }
__ttydrive_first='{ __ttydrive_done && :; } 2>/dev/null'
__ttydrive_last='{ __ttydrive_prompt && :; } 2>/dev/null'
__ttydrive_start() { local code=$?; __ttydrive_mark C; return $code; }
__ttydrive_done() {
    local code=$?
    __ttydrive_mark D "$code;${PWD//[[:cntrl:]]/?}"
    __ttydrive_reported=1 HISTFILE=$__ttydrive_history
    return $code
}
__ttydrive_prompt() {
    local code=$?
    [[ ${__ttydrive_reported-} ]] || __ttydrive_mark D "$code;${PWD//[[:cntrl:]]/?}"
    __ttydrive_reported=
    __ttydrive_repair
    return $code
}
__ttydrive_repair() {
    local code=$?
    HISTFILE=$__ttydrive_history
    set +H
    [[ ${PS0-}${PS1-}${PS2-}${PROMPT_COMMAND[*]-} == "${__ttydrive_intact-x}" ]] || __ttydrive_mend
    return $code
}
__ttydrive_mend() {
    local hook hooks=()
    local a='\[\e]133;A;ttydrive=@NONCE@;$?\a\]' b='\[\e]133;B;ttydrive=@NONCE@;bash;$__ttydrive_ps0\a\]'
    local c='\e]133;C;ttydrive=@NONCE@\a' p='\[\e]133;P;ttydrive=@NONCE@\a\]'
    if [[ ${PS1-} != "$a"*"$b" ]]; then PS1=${PS1-}; PS1=${PS1//"$a"/}; PS1=$a${PS1//"$b"/}$b; fi
    [[ ${PS2-} == *"$p" ]] || PS2=${PS2-}$p
    if [[ ${PS0-} != *"$c" ]]; then PS0=${PS0-}; PS0=${PS0//"$c"/}$c; fi
    if [[ $PS0 == "$c" ]]; then __ttydrive_ps0=; else __ttydrive_ps0=ps0; fi
    export -n PS0 PS1 PS2 PROMPT_COMMAND
    if [[ ${PROMPT_COMMAND[*]-} != "$__ttydrive_first"*"$__ttydrive_last" ]]; then
        for hook in ${PROMPT_COMMAND[@]+"${PROMPT_COMMAND[@]}"}; do
            hook=${hook//"$__ttydrive_first"/:}
            hooks+=("${hook//"$__ttydrive_last"/:}")
        done
        unset PROMPT_COMMAND
        if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
            PROMPT_COMMAND=("$__ttydrive_first" "${hooks[@]}" "$__ttydrive_last")
        else
            PROMPT_COMMAND=$__ttydrive_first$'\n'${hooks[*]-}$'\n'$__ttydrive_last
        fi
    fi
    __ttydrive_intact=$PS0$PS1$PS2${PROMPT_COMMAND[*]}
}
# An adopted shell may have been given marks by an earlier session.
if [[ ${__ttydrive_nonce-} ]]; then
    PS0=${PS0//$__ttydrive_nonce/@NONCE@} PS1=${PS1//$__ttydrive_nonce/@NONCE@} PS2=${PS2//$__ttydrive_nonce/@NONCE@}
fi
__ttydrive_nonce=@NONCE@
__ttydrive_repair
