//! Every operation as a typed request with a typed result, one a file.
//!
//! [`Session::perform`](crate::Session::perform) and [`Driver::perform`](crate::Driver::perform)
//! carry them out. The command line, scripts, the RPC and MCP make the same requests, so each field
//! is what the verb's `--help` says.
//!
//! ```
//! use ttydrive::operations::{Exec, Expect, Subject};
//!
//! # #[tokio::main] async fn main() -> ttydrive::Result<()> {
//! let shell = ttydrive::shell().hermetic(true).open().await?;
//! shell.perform(Exec { command: vec!["echo 3 passed".into()], ..Exec::default() }).await?;
//! shell.perform(Expect::new(Subject::Output, "3 passed")).await?;
//! assert!(shell.perform(Expect::new(Subject::Code, "1")).await.is_err());
//! # Ok(()) }
//! ```

use crate::operation::Entry;

pub use crate::operation::stamp::Stamp;

/// Declares each operation's module, makes its types public here, and lists it in `ALL`.
macro_rules! operations {
    ($($module:ident::$request:ident,)*) => {
        $(mod $module; pub use $module::*;)*

        /// Every operation, in the order of the help.
        pub const ALL: &[Entry] = &[$(Entry::of::<$request>()),*];
    };
}

operations! {
    open::Open,
    exec::Exec,
    reply::Reply,
    choose::Choose,
    type_text::Type,
    paste::Paste,
    press::Press,
    mouse::Mouse,
    focus::Focus,
    wait::Wait,
    find::Find,
    screen::ReadScreen,
    output::ReadOutput,
    read_until::ReadUntil,
    screenshot::Screenshot,
    snapshot::Snapshot,
    expect::Expect,
    check_crash::CheckCrash,
    record::Record,
    trace::Trace,
    resize::Resize,
    interrupt::Interrupt,
    signal::SendSignal,
    status::ReadStatus,
    ls::Ls,
    close::Close,
    integrate::Integrate,
    patterns::ManagePatterns,
    queue::ManageQueue,
    adopt::Adopt,
    tmux::Tmux,
    publish::Publish,
    send_code::SendCode,
    window::Window,
    view::View,
    send_bytes::SendBytes,
    react::React,
    overview::Overview,
}

/// The operation whose verb is `name`.
pub fn named(name: &str) -> Option<&'static Entry> {
    ALL.iter().find(|entry| entry.name == name)
}
