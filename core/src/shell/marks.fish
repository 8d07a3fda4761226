# Marks fish's prompts and commands.
set -g fish_history ''
set -g __ttydrive_generation $status_generation
function __ttydrive_mark
    printf '\e]133;%s;ttydrive=@NONCE@;%s\a' $argv[1] "$argv[2]"
end
function __ttydrive_start --on-event fish_preexec
    set -g __ttydrive_generation $status_generation
    __ttydrive_mark C
end
function __ttydrive_done --on-event fish_postexec
    set -l code $status
    # A background job or an assignment leaves the status of the command before it.
    test "$status_generation" = "$__ttydrive_generation"; and set code 0
    __ttydrive_mark D "$code;"(string replace -ra '[[:cntrl:]]' '?' -- $PWD | string join '?')
end
function __ttydrive_repair --on-event fish_prompt
    set -l details (functions --details --verbose fish_prompt)
    test "$details[5]" = ttydrive; and return
    functions --erase __ttydrive_user_prompt
    functions --copy fish_prompt __ttydrive_user_prompt; or return
    function fish_prompt --description ttydrive
        printf %s (__ttydrive_user_prompt | string collect)
        __ttydrive_mark B fish
    end
end
# fish runs no hook for a command that it rejects, so Ctrl+J checks before it submits.
function __ttydrive_submit
    commandline --is-valid; or __ttydrive_mark P
    commandline --function execute
end
bind \n __ttydrive_submit
bind --mode insert \n __ttydrive_submit
