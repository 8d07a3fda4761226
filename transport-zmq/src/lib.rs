//! Publishes and subscribes to output, frames and events over ZeroMQ.
