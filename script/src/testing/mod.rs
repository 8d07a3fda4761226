//! The test runner behind `ttydrive test`, and its reports.

mod case;
mod html;
mod junit;
mod parallel;
mod repeat;
mod suite;
mod variation;

pub use case::{Case, Evidence};
pub use html::html_page;
pub use junit::junit_document;
pub use parallel::run_all;
pub use suite::{Prepared, Suite};
