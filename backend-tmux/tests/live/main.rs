//! The backend and the client, against the tmux that `TTYDRIVE_TMUX` or the `PATH` names.

mod adopt;
mod client;
mod observe;
mod raw;
mod recover;
mod spawn;
mod support;
