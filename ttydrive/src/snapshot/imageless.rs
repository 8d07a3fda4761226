//! The screen that ttydrive 0.1.0 would have shown. It ignored images, so in the baselines that it
//! stored they neither move the cursor nor erase text.

use ttydrive_core::Session;

use crate::{Replay, Result, Screen, Update};

/// The screen of a terminal with no images that got the session's output so far. `None` if the
/// program has sent no image.
pub async fn screen(session: &Session) -> Result<Option<Screen>> {
    if !session.has_sent_images() {
        return Ok(None);
    }
    let mut terminal = Replay::new(session.first_size())?.without_images();
    // A program that keeps printing must not keep this going.
    let (mut updates, mut left) = (session.subscribe_from_start(), session.offset());
    while let Some(update) = updates.try_next() {
        match update {
            Update::Output(_) if left == 0 => break,
            Update::Output(bytes) => {
                left = left.saturating_sub(bytes.len() as u64);
                terminal.feed(&bytes);
            }
            Update::Resized(size) => terminal.resize(size)?,
            _ => {}
        }
        tokio::task::yield_now().await;
    }
    Ok(Some(terminal.screen()))
}
