#!/bin/sh
# The first process in each pane. tmux drops the last output of a pane whose process has ended, so
# this runs the program as a job, notes its exit code, and stays until the pane is closed.
state=$1/$2
[ -e "$state/launch" ] || exit 1
# A line on the bell tells the owner to look at the files. One on the gate lets this go on.
exec 3<>"$state/bell" 4<>"$state/gate"
read -r _ <&4
trap : INT QUIT TERM USR1 USR2 ALRM CHLD
# Under -m a job has a process group of its own, so signals for the foreground spare this shell.
# The flag comes from the command line, since bash keeps hold of the terminal only then.
exec 5>&2 2>/dev/null
/bin/sh "$state/launch" "$state"
code=$?
while [ "$code" -gt 128 ] && jobs %1 >/dev/null; do
    # The program has only stopped. On a terminal with no shell, only SIGSTOP would stop it.
    [ "$(kill -l "$code")" = STOP ] && read -r _ <&4
    fg %1 >/dev/null
    code=$?
    # bash cannot resume a job that has been killed meanwhile, but it still knows the code.
    [ "$code" = 1 ] && read -r pid <"$state/pid" && wait "$pid"
    [ "$?" = 137 ] && code=137
done
echo "$code" >"$state/exit"
echo >&3
trap '' INT QUIT TSTP
trap - CHLD TERM
while read -r _ <&4; do :; done
