//! The conformance suite, in which each case is written once and runs on every backend, and the
//! end-to-end tests of the command line. All of them drive real programs.

#[macro_use]
mod lab;

#[macro_use]
mod python;

mod access;
mod agents;
mod apps;
mod assertions;
#[cfg(target_os = "linux")]
mod callers;
mod cli;
mod daemon;
mod delivery;
mod docs;
mod evidence;
mod exec;
mod far;
#[cfg(target_os = "linux")]
mod faults;
mod hostile;
#[cfg(target_os = "linux")]
mod hosts;
mod images;
mod input;
mod keys;
mod leaks;
mod leftovers;
#[cfg(target_os = "linux")]
mod lifecycle;
mod locators;
mod losses;
mod marks;
mod menus;
mod mouse;
mod operations;
mod pacing;
mod people;
mod programs;
mod prompts;
mod random;
mod readiness;
mod redraws;
mod released;
mod replies;
mod repls;
mod screen;
mod scripts;
mod snapshots;
mod ssh;
mod stdio;
mod teaching;
mod terminal;
mod themes;
mod timeline;
#[cfg(feature = "tmux")]
mod tmux;
mod traces;
mod waits;
#[cfg(feature = "xvfb")]
mod xterm;
