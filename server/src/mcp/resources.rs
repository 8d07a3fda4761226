//! The session list and each session's screen, as resources.

use rmcp::model::{Resource, ResourceContents, ResourceTemplate};
use ttydrive::operations::{Listing, Ls, ReadScreen};
use ttydrive::{Error, ErrorKind, Result};

use super::clip;
use super::link::{call, call_daemon};

const SESSIONS: &str = "ttydrive://sessions";
const JSON: &str = "application/json";
const TEXT: &str = "text/plain";

fn screen_uri(session: &str) -> String {
    format!("{SESSIONS}/{session}/screen")
}

pub fn template() -> ResourceTemplate {
    ResourceTemplate::new(screen_uri("{session}"), "screen").with_mime_type(TEXT)
}

pub async fn list() -> Result<Vec<Resource>> {
    let mut resources = vec![Resource::new(SESSIONS, "sessions").with_mime_type(JSON)];
    if let Listing::Sessions(sessions) = call_daemon(Ls::default()).await? {
        resources.extend(sessions.iter().map(|it| {
            Resource::new(screen_uri(&it.name), format!("{} screen", it.name)).with_mime_type(TEXT)
        }));
    }
    Ok(resources)
}

pub async fn read(uri: &str) -> Result<ResourceContents> {
    if uri == SESSIONS {
        let listing = serde_json::json!(call_daemon(Ls::default()).await?);
        return Ok(ResourceContents::text(listing.to_string(), uri).with_mime_type(JSON));
    }
    let session = uri.strip_prefix(SESSIONS).and_then(|it| it.strip_prefix('/'));
    let session = session.and_then(|it| it.strip_suffix("/screen")).ok_or_else(|| {
        let hint = format!("read {SESSIONS} or {}", screen_uri("NAME"));
        Error::new(ErrorKind::NoSession, format!("there is no resource {uri}"), hint)
    })?;
    let text = call(session, ReadScreen::default()).await?.text;
    let text = clip::ends(text, clip::REPLY, "a smaller size would fit");
    Ok(ResourceContents::text(text, uri).with_mime_type(TEXT))
}
