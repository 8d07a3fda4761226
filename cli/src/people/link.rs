//! How the interfaces for people call the daemon.

use ttydrive::operation::Operation;
use ttydrive::operations::{ManageQueue, QueueAction, View, Viewed};
use ttydrive::{Error, Result};
use ttydrive_server::daemon::Client;

/// Makes sure that a daemon of this version runs. The calls below never start one.
pub fn start_daemon() -> Result<()> {
    let cheapest = ManageQueue { action: QueueAction::List, id: None, answer: None };
    Client::new(None).perform_blocking(cheapest).map(drop)
}

pub async fn ask<O: Operation>(request: O, session: Option<&str>) -> Result<O::Output> {
    Client::watcher(session).perform(request).await
}

/// Hands each new look of `session` to `show`, beginning with that of `request`, until a call fails.
pub async fn follow(mut request: View, session: &str, mut show: impl FnMut(Viewed)) -> Error {
    loop {
        match ask(request, Some(session)).await {
            Ok(look) => {
                request = View { after: Some(look.stamp), arrives: false };
                show(look);
            }
            Err(error) => return error,
        }
    }
}
