//! The test runner behind `ttydrive test`, and its reports.

pub mod case;
pub mod html;
pub mod junit;
mod markup;
pub mod parallel;
pub mod suite;
