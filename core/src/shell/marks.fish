# Marks fish's prompts and commands, and takes commands at Ctrl+^.
builtin test -n @KEEPS_HISTORY@; or builtin set -g fish_history ''
builtin set -g __ttydrive_file @FILE@
builtin set -g __ttydrive_far @FAR@
builtin set -g __ttydrive_helper @HELPER@
builtin set -g __ttydrive_watcher @WATCHER@
builtin test -r /proc/$fish_pid/stat; or builtin set __ttydrive_watcher ''
builtin set -g __ttydrive_generation $status_generation
builtin set -g __ttydrive_traits v2,key
builtin test -r "$__ttydrive_file"; and set -a __ttydrive_traits file; or set __ttydrive_file ''
builtin test -n "$__ttydrive_far"; and set -a __ttydrive_traits far
builtin test -n "$__ttydrive_watcher"; and set -a __ttydrive_traits watched
# The marks of 0.1.0 have put a prompt of their own in place of the user's.
if functions --query __ttydrive_user_prompt
    functions --erase fish_prompt
    functions --copy __ttydrive_user_prompt fish_prompt
    functions --erase __ttydrive_user_prompt
end
function __ttydrive_mark
    builtin printf '\e]133;%s;ttydrive=@NONCE@;%s\a' $argv[1] "$argv[2]"
end
function __ttydrive_help
    command sh -c $__ttydrive_helper sh $argv "$__ttydrive_file"
end
function __ttydrive_unwatch
    test -z "$__ttydrive_watching"; or command sh -c 'kill -s CONT ${1%%,*}' sh $__ttydrive_watching 2>/dev/null
end
function __ttydrive_start --on-event fish_preexec
    set -g __ttydrive_status $status
    set -g __ttydrive_due 1
    set -g __ttydrive_generation $status_generation
    set -g __ttydrive_stopped 0
    if test -n "$__ttydrive_watcher"
        # The text of watcher.sh is kept off the command line, which `ps` would show.
        set -g __ttydrive_watching (command env __ttydrive="$__ttydrive_watcher" sh -c 'eval "$__ttydrive"' ttydrive $fish_pid "$__ttydrive_watching")
        set -g __ttydrive_generation $status_generation
    end
    __ttydrive_mark C
end
function __ttydrive_done --on-event fish_postexec
    set -l code $status
    # A background job or an assignment leaves the status of the command before it. An error in an
    # expansion looks like them, but sets a status from 121 to 124.
    if test "$status_generation" = "$__ttydrive_generation"
        if not contains $code 121 122 123 124
            set code 0
        else if test $code = "$__ttydrive_status"; and string match -qr '^\s*(set|function)\s|&\s*$' -- $argv[1]
            set code 0
        end
    end
    # A job that is stopped has no code yet.
    test "$__ttydrive_stopped" = 1; and set code ''
    # fish refuses to exit while it has jobs, but says so only after this hook.
    jobs --query; and string match -qr '^\s*exit(\s+\d+)?\s*$' -- $argv[1]; and return
    __ttydrive_unwatch
    __ttydrive_mark D "$code;"(string replace -ra '[[:cntrl:]]' '?' -- $PWD | string join '?')
    set -g __ttydrive_due ''
    set -g __ttydrive_is_in_read ''
    if test -n "$__ttydrive_handed" -a -n "$__ttydrive_far"; or test -n "$__ttydrive_file" -a -s "$__ttydrive_file.reply"
        __ttydrive_help drain
    end
    set -g __ttydrive_handed ''
end
# Succeeds if the function $argv[1] is not ours yet, and has been copied so that ours can call it.
function __ttydrive_set_aside
    set -l details (functions --details --verbose $argv[1])
    test "$details[5]" != ttydrive; or return
    functions --erase __ttydrive_own_$argv[1]
    functions --copy $argv[1] __ttydrive_own_$argv[1]
end
function __ttydrive_at_prompt
    __ttydrive_mark B "fish;"(string join , $__ttydrive_traits)
end
function __ttydrive_read --on-event fish_read
    set -g __ttydrive_is_in_read 1
end
# Marks an end that an interrupt has kept the hook from marking.
function __ttydrive_catch_up
    if test -n "$__ttydrive_due$__ttydrive_handed"
        __ttydrive_unwatch
        __ttydrive_mark L
    end
    set -g __ttydrive_due ''
    set -g __ttydrive_handed ''
end
function __ttydrive_repair --on-event fish_prompt
    set -g __ttydrive_is_in_read ''
    __ttydrive_catch_up
    builtin bind --mode default \x1e __ttydrive_take
    # Half of a vi command is a mode of its own, which nothing else would leave.
    for mode in (builtin bind --list-modes | string match --invert --regex '^(default|paste)$')
        builtin bind --mode $mode --sets-mode insert \x1e __ttydrive_take
    end
    if __ttydrive_set_aside fish_prompt
        function fish_prompt --description ttydrive
            builtin printf %s (__ttydrive_own_fish_prompt | string collect)
            __ttydrive_at_prompt
        end
    end
    if __ttydrive_set_aside fish_job_summary
        function fish_job_summary --description ttydrive
            contains -- STOPPED $argv[4]; and set -g __ttydrive_stopped 1
            __ttydrive_own_fish_job_summary $argv
        end
    end
end
function __ttydrive_take
    set -l message
    set -l ticket
    if test -n "$__ttydrive_file"
        builtin read --null message <$__ttydrive_file
    else
        set message (__ttydrive_help message | string collect)
    end
    test -z "$__ttydrive_is_in_read"; or return
    if not set ticket (string match --regex '^@SHELL@-\w+' -- "$message")
        set -g __ttydrive_due 1
        __ttydrive_repair
        __ttydrive_at_prompt
        return
    end
    test "$ticket" != "$__ttydrive_ticket"; or return
    set -l line (commandline | string replace -ra '[[:cntrl:]]' '' | string join '?')
    if test -n "$line"; and not string match --quiet -- "$ticket! *" $message
        __ttydrive_mark O ";$line"
        return
    end
    set -g __ttydrive_ticket $ticket
    set -l text (string replace --regex '^\S+ ' '' -- $message | string collect)
    commandline --replace -- $text
    # fish runs no hook for a line that it rejects. Before 3.4, only another fish can tell.
    if not commandline --is-valid 2>/dev/null
        set -l fish (status fish-path)
        set -l complaint ($fish --no-execute --command $text 2>&1)
        if set --query complaint[1]; or string match --quiet -- '*\\' $text
            builtin printf '\n%s' $complaint ''
            commandline --replace ''
            __ttydrive_mark N
            commandline --function repaint
            return
        end
    end
    # An abbreviation is expanded only if the cursor touches it.
    commandline --replace -- "$text "
    set -g __ttydrive_handed 1
    __ttydrive_mark T
    commandline --function execute
end
