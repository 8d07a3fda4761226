//! What only the tmux backend does.
