//! Bringing up Xvfb and xterm.

use std::sync::Arc;

use ttydrive_core::backend::DisplaySpec;
use ttydrive_core::{Error, Result, Size};

use crate::devices::Devices;
use crate::display::{Window, round_trip};
use crate::fonts::{self, Fonts};
use crate::host::{Host, Running, Tool};
use crate::keymap::Keymap;
use crate::layout::{DEFAULT_DISPLAY, Extent, Layout};
use crate::link::{FENCE, Link};
use crate::server::Server;
use crate::xterm::Parts;
use crate::{XvfbBackend, lost, on_server, resources, unless_stalled};

/// The two processes behind a terminal.
pub struct Processes {
    xvfb: Running,
    xterm: Running,
    connection: Arc<xcb::Connection>,
}

impl Processes {
    /// Waits for either to end, and says which did.
    pub async fn ended(&mut self) -> Error {
        let xterm = tokio::select! {
            error = self.xvfb.ended() => return error,
            error = self.xterm.ended() => error,
        };
        // xterm follows a dying server, and can be seen to end first.
        let connection = self.connection.clone();
        match on_server(move || round_trip(&connection)).await {
            Ok(()) => xterm,
            Err(_) => unless_stalled("Xvfb", self.xvfb.ended()).await.unwrap_or(xterm),
        }
    }

    /// Waits for both to end.
    pub async fn reap(mut self) {
        _ = tokio::join!(self.xvfb.child.wait(), self.xterm.child.wait());
    }
}

/// Starts a display and an xterm of the default size, and returns once it takes keys.
pub async fn start(
    backend: &XvfbBackend,
    host: &Host,
    spec: &DisplaySpec,
    palette: &ttydrive_core::Palette,
) -> Result<(Parts, Processes)> {
    let points = fonts::points(spec)?;
    let display = spec.pixels.map_or(Ok(DEFAULT_DISPLAY), |(width, height)| {
        Extent::new("the display", width.into(), height.into())
    })?;
    let xvfb = Tool::find("Xvfb", &backend.xvfb, "xvfb")?;
    let xterm = Tool::find("xterm", &backend.xterm, "xterm")?;
    let fc_list = Tool::find("fc-list", &backend.fc_list, "fontconfig")?;
    // Both run to their end: an Xvfb that is stopped while it starts can leave its keymap behind.
    let (server, fonts) = tokio::join!(
        Server::start(host, &xvfb, display),
        Fonts::choose(host, &fc_list, spec.font.as_deref()),
    );
    let (Server { process: xvfb, address }, fonts) = (server?, fonts?);
    let connection = Arc::new(address.connect().await?);
    let (mut link, far_end) = Link::open()?;
    let xterm = host.start(&xterm, |command| {
        command
            .args(["-Sttydrive/0", "-geometry", &format!("{}+0+0", Size::default())])
            .args(resources::arguments(points, display, palette))
            .env("DISPLAY", format!("unix/:{}", address.number))
            .env("XAUTHORITY", &address.authority)
            .env("FONTCONFIG_FILE", &fonts.config)
            .env("XFILESEARCHPATH", "/dev/null")
            // With no theme named, xterm makes a temporary folder for one.
            .env("XCURSOR_THEME", "core")
            .stdin(far_end)
    })?;
    let mut processes = Processes { xvfb, xterm, connection: connection.clone() };
    let assemble = async {
        let shared = connection.clone();
        let (keymap, devices) = on_server(move || {
            Ok((Arc::new(Keymap::read(&shared)?), Devices::connect(&shared, address.number)?))
        })
        .await?;
        let (id, version) = greet(&mut link).await?;
        let (window, extent) = Window::adopt(connection, id).await?;
        let layout = Layout::of(extent, Size::default());
        let drawn_by = format!("{version}, {} at {points} points", fonts.description);
        Ok(Parts { link, window, devices, keymap, layout, display, extent, drawn_by })
    };
    let parts = tokio::select! {
        biased;
        error = processes.ended() => Err(error),
        parts = assemble => parts,
    }?;
    Ok((parts, processes))
}

/// Returns the window's id, which is xterm's first line, and the version that it reports.
async fn greet(link: &mut Link) -> Result<(u32, String)> {
    link.write(format!("\x1b[>q{FENCE}").as_bytes()).await?;
    let greeting = link.read_to_fence().await?;
    let greeting = String::from_utf8_lossy(&greeting);
    let parse = || {
        let (id, report) = greeting.split_once('\n')?;
        let version = report.strip_prefix("\x1bP>|XTerm(")?.strip_suffix(")\x1b\\")?;
        Some((u32::from_str_radix(id, 16).ok()?, format!("xterm {version}")))
    };
    parse()
        .ok_or_else(|| lost(format!("xterm began with {greeting:?}, not its window and version")))
}
