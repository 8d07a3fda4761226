//! Snapshots and the test runner.
