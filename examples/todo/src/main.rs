//! A small ratatui app.

fn main() {}
