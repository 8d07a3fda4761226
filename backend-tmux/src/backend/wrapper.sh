#!/bin/sh
# The first process in each pane. tmux drops the last output of a pane whose process has ended, so
# this runs the program as a job, reports its exit code, and stays until the pane is closed.
state=$1/$2
[ -e "$state/launch" ] || exit 1
# Reports go into the bell, a pipe, which needs no disk and keeps them until an owner reads them.
# A line on the gate lets this go on.
exec 3<>"$state/bell" 4<>"$state/gate"
read -r _ <&4
trap : INT QUIT TERM USR1 USR2 ALRM CHLD
# Under -m a job has a process group of its own, so signals for the foreground spare this shell.
# The flag comes from the command line, since bash keeps hold of the terminal only then.
exec 5>&2 2>/dev/null
if [ -e "$state/job-control" ]; then
    # When a job stops, this shell takes the terminal, and a shell that went on without it would
    # exit. So such a program runs below a subshell, which takes no notice of a stop.
    (
        trap : INT QUIT TERM USR1 USR2 ALRM
        /bin/sh "$state/launch"
        exit "$?"
    )
else
    /bin/sh "$state/launch"
fi
code=$?
while [ "$code" -gt 128 ] && jobs %1 >/dev/null; do
    # The program has only stopped. On a terminal with no shell, only SIGSTOP would stop it.
    [ -z "$BASH" ] || job=$(jobs -p %1)
    [ "$(kill -l "$code")" = STOP ] && read -r _ <&4
    fg %1 >/dev/null
    code=$?
    # bash cannot resume a job that has been killed meanwhile, but it still knows the code.
    [ "$code" = 1 ] && wait "$job"
    [ "$?" = 137 ] && code=137
done
echo "exit $code" >&3
trap '' INT QUIT TSTP
trap - CHLD TERM
while read -r _ <&4; do :; done
