//! xterm's window, seen through the X server.

use std::sync::Arc;

use ttydrive_core::Result;
use ttydrive_core::backend::Area;
use xcb::{XidNew, x, xtest};

use crate::keymap::Chord;
use crate::layout::Extent;
use crate::{lost, on_server, server_failed};

/// The type of the message that xterm answers in turn with its other X events.
pub const PING: &str = "TTYDRIVE_PING";

const KEY_PRESS: u8 = 2;
const KEY_RELEASE: u8 = 3;

/// [`resize`](Self::resize), [`move_to`](Self::move_to) and [`wipe`](Self::wipe) take effect with
/// the next [`ping`](Self::ping).
#[derive(Clone)]
pub struct Window {
    connection: Arc<xcb::Connection>,
    root: x::Window,
    frame: x::Window,
    /// The frame's child, which takes the input and holds the cells.
    text: x::Window,
    ping: x::Atom,
}

impl Window {
    /// Gives the focus to the mapped window `id`. Returns it with its extent.
    pub async fn adopt(connection: Arc<xcb::Connection>, id: u32) -> Result<(Self, Extent)> {
        on_server(move || {
            let frame = x::Window::new(id);
            let name = PING.as_bytes();
            let tree = connection.send_request(&x::QueryTree { window: frame });
            let shape = connection.send_request(&x::GetGeometry { drawable: drawable(frame) });
            let ping = connection.send_request(&x::InternAtom { only_if_exists: false, name });
            let tree = connection.wait_for_reply(tree).map_err(server_failed)?;
            let shape = connection.wait_for_reply(shape).map_err(server_failed)?;
            let ping = connection.wait_for_reply(ping).map_err(server_failed)?.atom();
            let text = *tree.children().first().ok_or_else(|| lost("xterm's window is empty"))?;
            let (revert_to, time) = (x::InputFocus::Parent, x::CURRENT_TIME);
            let focus = x::SetInputFocus { revert_to, focus: text, time };
            connection.send_and_check_request(&focus).map_err(server_failed)?;
            let extent = Extent { width: shape.width(), height: shape.height() };
            Ok((Self { connection, root: tree.root(), frame, text, ping }, extent))
        })
        .await
    }

    /// Sends what is queued, and then a [`PING`]. The socket always has room for that little.
    pub fn ping(&self) -> Result<()> {
        let data = x::ClientMessageData::Data32([0; 5]);
        self.connection.send_request(&x::SendEvent {
            propagate: false,
            destination: x::SendEventDest::Window(self.text),
            event_mask: x::EventMask::empty(),
            event: &x::ClientMessageEvent::new(self.text, self.ping, data),
        });
        self.connection.flush().map_err(server_failed)
    }

    /// A window that `overhangs` the display gets memory of its own, so that all of it is drawn.
    pub fn resize(&self, extent: Extent, overhangs: bool) {
        let store =
            if overhangs { x::BackingStore::WhenMapped } else { x::BackingStore::NotUseful };
        self.connection.send_request(&x::ChangeWindowAttributes {
            window: self.frame,
            value_list: &[x::Cw::BackingStore(store)],
        });
        let (width, height) = (extent.width.into(), extent.height.into());
        self.configure(&[x::ConfigWindow::Width(width), x::ConfigWindow::Height(height)]);
    }

    pub fn move_to(&self, left: i32, top: i32) {
        self.configure(&[x::ConfigWindow::X(left), x::ConfigWindow::Y(top)]);
    }

    fn configure(&self, value_list: &[x::ConfigWindow]) {
        self.connection.send_request(&x::ConfigureWindow { window: self.frame, value_list });
    }

    /// Wipes the window, which makes xterm draw all of it again.
    pub fn wipe(&self) {
        let window = self.text;
        let all = x::ClearArea { exposures: true, window, x: 0, y: 0, width: 0, height: 0 };
        self.connection.send_request(&all);
    }

    /// Strikes each of `chords`, with no round trip between them.
    pub async fn strike(&self, chords: Vec<Chord>) -> Result<()> {
        let Self { connection, root, .. } = self.clone();
        on_server(move || {
            let fake = |r#type, detail| {
                let (time, root_x, root_y, deviceid) = (x::CURRENT_TIME, 0, 0, 0);
                let event =
                    xtest::FakeInput { r#type, detail, time, root, root_x, root_y, deviceid };
                connection.send_request(&event);
            };
            for chord in chords {
                chord.iter().for_each(|key| fake(KEY_PRESS, *key));
                chord.iter().rev().for_each(|key| fake(KEY_RELEASE, *key));
            }
            round_trip(&connection)
        })
        .await
    }

    /// The pixels of `area`, whose extent is `extent`, as `0x00RRGGBB`.
    pub async fn capture(&self, area: Area, extent: Extent) -> Result<Vec<u32>> {
        let request = x::GetImage {
            format: x::ImageFormat::ZPixmap,
            drawable: drawable(if area == Area::Window { self.frame } else { self.root }),
            x: 0,
            y: 0,
            width: extent.width,
            height: extent.height,
            plane_mask: u32::MAX,
        };
        let connection = self.connection.clone();
        on_server(move || {
            let image = connection.wait_for_reply(connection.send_request(&request));
            let image = image.map_err(server_failed)?;
            // The server is on this machine, so its byte order is ours.
            let (pixels, _) = image.data().as_chunks();
            Ok(pixels.iter().map(|pixel| u32::from_ne_bytes(*pixel) & 0x00ff_ffff).collect())
        })
        .await
    }
}

/// Blocks until the server has handled every request so far.
pub fn round_trip(connection: &xcb::Connection) -> Result<()> {
    let reply = connection.wait_for_reply(connection.send_request(&x::GetInputFocus {}));
    reply.map(drop).map_err(server_failed)
}

fn drawable(window: x::Window) -> x::Drawable {
    x::Drawable::Window(window)
}
