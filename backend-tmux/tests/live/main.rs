//! The backend and the client, against the tmux that `TTYDRIVE_TMUX` or the `PATH` names.

mod spawn;
mod support;
