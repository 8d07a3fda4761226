use std::time::{Duration, SystemTime};

use anyhow::{Result, bail};
use ttydrive::zmq::{Kind, Message, Subscriber};

use super::table::{Row, Target};
use super::{Lab, median_of};

/// Prints the time, over and over.
const CLOCK: &str = "while sleep 0.01; do echo $EPOCHREALTIME; done";

pub fn rows(lab: &Lab) -> Result<Vec<Row>> {
    lab.with_cli(|cli| {
        let endpoint = format!("ipc://{}", lab.folder().join("bench.sock").display());
        cli.ok(&["publish", "--bind", &endpoint])?;
        let subscriber = Subscriber::connect(&endpoint, &[Kind::Output])?;
        cli.ok(&["open", "--", "bash", "-c", CLOCK])?;
        let delay = median_of(200, |_| {
            let Some(Message::Output(output)) =
                subscriber.receive(Some(Duration::from_secs(10)))?
            else {
                bail!("no output came");
            };
            let printed: f64 = output.data.lines().next().unwrap_or_default().parse()?;
            Ok((SystemTime::UNIX_EPOCH.elapsed()?.as_secs_f64() - printed) * 1000.0)
        })?;
        Ok(vec![Row::new("ZMQ, from output to subscriber", delay, Target::AtMost(2.0))])
    })
}
