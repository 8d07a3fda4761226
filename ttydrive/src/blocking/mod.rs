//! Sessions for code that is not async, such as a plain `#[test]`.
//!
//! ```
//! let app = ttydrive::command(["sh", "-c", r#"printf 'Name? '; read n; echo "Hi, $n""#])
//!     .open_blocking()?;
//! app.wait_text("Name?")?;
//! app.type_text("Ada\n")?;
//! assert_eq!(app.wait_exit()?.code, Some(0));
//! assert!(app.screen().contains("Hi, Ada"));
//! # Ok::<(), ttydrive::Error>(())
//! ```
//!
//! `perform` carries out any of the [operations](crate::operations), and `run` anything else that
//! is async. Another thread can end a call with a [`Canceller`].

mod driver;
mod located;
mod runtime;
mod session;

pub use driver::Driver;
pub use runtime::Canceller;
pub(crate) use runtime::block_on;
pub use session::Session;
