//! Adds up what the threads of a terminal's foreground are doing.

use super::{Activity, Wait};

/// What one thread is blocked on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blocked {
    No,
    Terminal(Wait),
    Elsewhere,
    /// We may not look, or cannot tell.
    Hidden,
}

#[derive(Clone, Copy)]
pub struct Waiter {
    pub pid: u32,
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    pub thread: u32,
    pub wait: Wait,
}

#[derive(Default)]
pub struct Tally {
    /// The thread that waits for the terminal.
    pub waiter: Option<Waiter>,
    /// The processes that have a thread on the processor.
    pub running: Vec<u32>,
    /// The last process that has a thread which we may not inspect.
    pub hidden: Option<u32>,
}

impl Tally {
    pub fn add(&mut self, pid: u32, thread: u32, blocked: Blocked) {
        match blocked {
            Blocked::Terminal(wait) if self.waiter.is_none_or(|it| wait.sole || !it.wait.sole) => {
                self.waiter = Some(Waiter { pid, thread, wait });
            }
            Blocked::No => self.running.push(pid),
            Blocked::Hidden => self.hidden = Some(pid),
            _ => {}
        }
    }

    /// `has_input` says that the terminal holds input which could be read now.
    pub fn activity(&self, has_input: bool) -> Activity {
        let is_running = !self.running.is_empty();
        match self.waiter {
            Some(Waiter { pid, wait, .. })
                if !has_input && (wait.sole || !self.running.contains(&pid)) =>
            {
                Activity::Waiting(Wait { has_busy_company: is_running, ..wait })
            }
            Some(_) => Activity::Working,
            None if is_running => Activity::Working,
            None if self.hidden.is_some() && !has_input => Activity::Unknown,
            None => Activity::Elsewhere,
        }
    }
}
