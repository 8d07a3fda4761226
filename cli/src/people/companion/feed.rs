//! Keeps the companion in touch with whichever daemon is running.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Notify;
use tokio::sync::watch::Sender;
use ttydrive::operations::{ManageQueue, Overview, Overviewed, QueueAction, World};

use crate::people::link;

/// A daemon that starts tells nobody, so it is looked for this often while there is none.
const RECONNECT: Duration = Duration::from_millis(200);

/// Attends the queue and publishes each change, with `None` while no daemon runs. `stale` asks for
/// a fresh look, after a change that the daemon does not announce.
pub async fn run(news: Sender<Option<Arc<World>>>, stale: Arc<Notify>) {
    loop {
        let attend = ManageQueue { action: QueueAction::Attend, id: None, answer: None };
        tokio::select! {
            biased;
            _ = link::ask(attend, None) => {}
            () = follow(&news, &stale) => {}
        }
        news.send_if_modified(|world| world.take().is_some());
        tokio::time::sleep(RECONNECT).await;
    }
}

async fn follow(news: &Sender<Option<Arc<World>>>, stale: &Notify) {
    let mut after = None;
    loop {
        after = tokio::select! {
            () = stale.notified() => None,
            seen = link::ask(Overview { after }, None) => {
                let Ok(Overviewed { stamp, world, .. }) = seen else { return };
                news.send_replace(Some(Arc::new(world)));
                Some(stamp)
            }
        };
    }
}
