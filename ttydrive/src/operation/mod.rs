//! What all [operations](crate::operations) have in common, for code that carries requests to them.
//!
//! An [`Operation`] is a typed request with a typed result. [`Request`] and [`Response`] are the
//! same for code that does not know which operation it has, such as a parser or a server.

mod awaited;
mod call;
mod call_site;
mod definition;
mod effects;
mod entry;
pub mod exit_code;
mod findings;
mod narrowing;
mod printout;
mod reaction;
pub(crate) mod remarks;
mod request;
pub(crate) mod stamp;
mod theme_choice;
pub(crate) mod values;

pub use awaited::Awaited;
pub use call::{Call, DEFAULT_SESSION, session_option};
pub use call_site::CallSite;
pub use definition::Operation;
pub use effects::{Effects, Input, SessionUse};
pub use entry::Entry;
pub use findings::Findings;
pub use narrowing::Narrowing;
pub use printout::{Printout, printable, table};
pub use reaction::{Reacted, Reaction};
pub use remarks::{ended_first, menu_in_words, remarks_on};
pub use request::{Request, Response, read_result};
pub use theme_choice::ThemeChoice;
pub use values::{Inherited, OsText, Period, environment, inherited, one_or_many};
