#[cfg(feature = "zmq")]
mod receive;

use std::num::NonZeroU64;
use std::path::PathBuf;

use ttydrive::Result;
use ttydrive::operation::Period;

use crate::local::{Context, LocalCommand};

/// Print what is published over ZeroMQ as JSON lines, or save its frames
///
/// With -s, only that session's messages come. Malformed and lost messages are remarked on
/// standard error.
#[derive(clap::Args)]
pub struct Subscribe {
    /// ipc://PATH or tcp://HOST:PORT [default: where the daemon publishes]
    endpoint: Option<String>,
    /// Connect to this port of 127.0.0.1
    #[arg(long, conflicts_with = "endpoint")]
    port: Option<u16>,
    /// Only these types [default: all]
    #[arg(long = "type", value_name = "TYPE", value_delimiter = ',', ignore_case = true)]
    types: Vec<Type>,
    /// Save each frame in this folder as SESSION-TIME-SEQ.png, and print its path
    #[arg(long, value_name = "FOLDER", conflicts_with = "types")]
    frames: Option<PathBuf>,
    /// Stop after this many messages
    #[arg(long, value_name = "N")]
    count: Option<NonZeroU64>,
    /// Stop after this long; exit 1 if that is short of --count
    #[arg(long)]
    timeout: Option<Period>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Type {
    #[value(name = "tmux_output", alias = "output")]
    Output,
    Frame,
    Event,
    Code,
}

impl LocalCommand for Subscribe {
    const NAME: &str = "subscribe";
    const EXAMPLE: &str = "ttydrive subscribe --type tmux_output,event\nttydrive subscribe -s top --frames shots --count 5";

    #[cfg(feature = "zmq")]
    fn run(self, context: &Context) -> Result<u8> {
        self.receive(context)
    }

    #[cfg(not(feature = "zmq"))]
    fn run(self, _: &Context) -> Result<u8> {
        Err(ttydrive::operations::Publish::compiled_out())
    }
}
