//! The verbs that run in the caller's own process and need no terminal, one a file.

mod completions;
mod daemon;
mod doctor;
mod guide;
mod manual;
mod mcp;
mod run;
mod schema;
mod serve;
mod subscribe;
mod test;

pub use completions::Completions;
pub use daemon::Daemon;
pub use doctor::Doctor;
pub use guide::Guide;
pub use manual::Manual;
pub use mcp::Mcp;
pub use run::Run;
pub use schema::Schema;
pub use serve::Serve;
pub use subscribe::Subscribe;
pub use test::Test;
