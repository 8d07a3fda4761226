//! The times that readiness goes by. Each is a deadline or a quiet period, and none is waited out
//! where the kernel or a mark has the answer.

use std::time::Duration;

const fn milliseconds(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// The shortest time between two looks at the kernel while a caller waits.
pub const PROBE_INTERVAL: Duration = milliseconds(1);
/// The longest, unless a look is dear.
pub const SLOWEST_PROBE: Duration = milliseconds(4);

/// A program on an event loop has drawn all of one frame by now.
pub const FRAME: Duration = milliseconds(10);
/// How long output must have rested before it is believed without the kernel's word.
pub const SHORT_REST: Duration = milliseconds(100);
/// Longer than the step of any spinner, and than any program puts off a redraw.
pub const LONG_REST: Duration = milliseconds(300);
/// A reaction that should come at once is overdue by now, even from another continent.
pub const OVERDUE: Duration = milliseconds(1000);

/// How long a prompt or question is waited for after a key, which may be the one that brings it.
pub const AFTER_INPUT: Duration = milliseconds(500);
/// How long a program that was just started may take to show its first prompt, if its prompts are
/// not known. One whose prompts are known may take until the timeout.
pub const STARTING: Duration = milliseconds(3000);
/// How long a program that is at work, or short of processor time, gets to deal with one key.
pub const ONE_KEY: Duration = milliseconds(5000);
