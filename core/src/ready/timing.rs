//! The times that readiness goes by. Each is a deadline or a quiet period, and none is waited out
//! where the kernel or a mark has the answer.

use std::time::Duration;

const fn milliseconds(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// The shortest time between two looks at the kernel while a caller waits. The kernel has no event
/// for a program that starts to wait, so it must be polled.
pub const PROBE_INTERVAL: Duration = milliseconds(1);
/// The longest such time, which bounds how late a question is noticed. Only a costly look, as at a
/// large build, stretches it.
pub const SLOWEST_PROBE: Duration = milliseconds(4);
/// How long after a shell's start the kernel is first asked. Most have marked a prompt by then.
pub const FIRST_LOOK: Duration = milliseconds(20);
/// How long a backend gets to deliver one look at its terminal, even past the caller's deadline, so
/// that a short timeout still gets a true answer.
pub const SLOW_LOOK: Duration = milliseconds(2000);

/// A program on an event loop has drawn all of one frame by now.
pub const FRAME: Duration = milliseconds(10);
/// A program that limits its frame rate has drawn what an input asked for by now.
pub const SLOW_FRAME: Duration = milliseconds(50);
/// A full-screen program that stays on the processor this long is at work, and not just redrawing.
pub const REDRAW: Duration = milliseconds(30);
/// How long output must have rested before it is believed without the kernel's word.
pub const SHORT_REST: Duration = milliseconds(100);
/// Longer than the step of any spinner, and than any program puts off a redraw.
pub const LONG_REST: Duration = milliseconds(300);
/// A reaction that should come at once is overdue by now, even from another continent.
pub const OVERDUE: Duration = milliseconds(1000);

/// A far watcher speaks several times a second while its command sleeps. After this long without a
/// report or any output, it has died or the command computes in silence.
pub const WATCHER_SILENCE: Duration = milliseconds(2000);

/// How long `status` looks for a settled answer before it says that the program is running. It is
/// a little over [`LONG_REST`], so that a question which needs that rest is still found.
pub const STATUS_WAIT: Duration = milliseconds(350);
/// How long a screen gets to come to rest after an input, while its program works.
pub const REACTION: Duration = milliseconds(2000);
/// The same once the program waits for input, when what still moves is an animation.
pub const ANIMATION: Duration = milliseconds(400);
/// A program that has been off the processor this long is not on its way out. On its way, Textual
/// sleeps for up to 100 ms.
pub const CALM: Duration = milliseconds(150);
/// The pause after a program has taken Escape. Most wait less to tell that key from a chord's start.
pub const ESCAPE_GAP: Duration = milliseconds(120);
/// The same, while it has shown no reaction and may have a timer running. Node, readline and tmux
/// wait half a second.
pub const LONG_ESCAPE_GAP: Duration = milliseconds(600);
/// How long such a program's screen may still change for that Escape. ncurses waits a second.
pub const ESCAPE_REACTION: Duration = milliseconds(1500);
/// The pause after a click, while the program has shown no reaction and may have a timer running.
/// For 166 ms, ncurses joins whatever comes next to the click.
pub const CLICK_GAP: Duration = milliseconds(220);
/// How long input looks for its turn without sleeping. Most programs deal with a key in less time
/// than the shortest sleep takes.
pub const SPIN: Duration = Duration::from_micros(500);
/// How long a prompt or question is waited for after a key, which may be the one that brings it.
pub const AFTER_INPUT: Duration = milliseconds(500);
/// How long a program that was just started may take to show its first prompt, if its prompts are
/// not known. One whose prompts are known may take until the timeout.
pub const STARTING: Duration = milliseconds(3000);
/// How long a program that is at work, or short of processor time, gets to deal with one key.
pub const ONE_KEY: Duration = milliseconds(5000);

/// How long input waits for a program that does not listen, before it is typed ahead.
pub struct Allowance {
    /// In processor time that the program uses.
    pub work: Duration,
    /// In time for which it is blocked on something other than the terminal.
    pub sleep: Duration,
}

impl Allowance {
    /// Enough to handle a key and redraw.
    pub const USUAL: Self = Self { work: milliseconds(250), sleep: milliseconds(200) };
    /// For a program younger than [`STARTING`]: enough for Node or Python to load an interface.
    pub const STARTING: Self = Self { work: milliseconds(1000), sleep: milliseconds(500) };
    /// For a key such as Ctrl+C, whose purpose is to reach a program that does not listen.
    pub const URGENT: Self = Self { work: milliseconds(50), sleep: Duration::ZERO };
}

/// Ever longer pauses between looks for the end of a background job, which makes no event.
pub struct Backoff(Duration);

impl Backoff {
    pub const START: Self = Self(PROBE_INTERVAL);

    pub fn next_pause(&mut self) -> Duration {
        let longer = LONG_REST.min(self.0 * 2);
        std::mem::replace(&mut self.0, longer)
    }
}
