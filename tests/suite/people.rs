//! Attach, the companion, the REPL and recordings.
