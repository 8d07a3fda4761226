#!/bin/sh
# Runs a command with an empty /proc, as some sandboxes have. It needs root or user namespaces.
[ "$(id -u)" = 0 ] || as_root=--map-root-user
# shellcheck disable=SC2016
exec unshare ${as_root:+"$as_root"} --mount sh -ec 'mount -t tmpfs hidden /proc; exec "$@"' sh "$@"
