//! Kitty's graphics protocol: `ESC _ G keys ; base64 ESC \`. An image is sent once, and can then be
//! placed many times and deleted by its id.

mod command;
mod delete;
mod load;
mod place;
pub mod placeholder;

use std::fmt::Write;
use std::sync::Arc;

use alacritty_terminal::event::EventListener;

use self::command::Command;
use super::store::{Key, Store, Stored};
use super::surface::Surface;
use super::transfer::Transfer;
use super::{Fault, split_at_first};

/// Why a command failed.
enum Refusal {
    Fault(Fault),
    /// No image has the id or number. Programs try this to learn whether to send it again.
    NoSuchImage,
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

/// The image that is coming in chunks, if any, with the keys of its first.
#[derive(Default)]
pub struct Kitty(Option<(Command, Transfer)>);

impl Kitty {
    /// Obeys the command that has `body` after its `G`, and appends any answer to `answers`.
    pub fn take(
        &mut self,
        body: &[u8],
        surface: &mut Surface<'_, impl EventListener>,
        answers: &mut String,
    ) -> Result<(), Fault> {
        let (keys, data) = split_at_first(body, b';');
        let chunk = Command::parse(keys).ok_or(Fault::Unreadable)?;
        let begun = self.0.take().filter(|(first, _)| chunk.continues(*first));
        let (mut command, mut transfer) = begun.unwrap_or_else(|| (chunk, Transfer::new()));
        command.quiet = command.quiet.max(chunk.quiet);
        transfer.push(data);
        if chunk.has_more {
            self.0 = Some((command, transfer));
            return Ok(());
        }
        if command.action == b'd' {
            delete::obey(&command, surface);
            return Ok(());
        }
        let outcome = obey(&mut command, transfer, surface);
        answer(&command, &outcome, answers);
        match outcome {
            Err(Refusal::Fault(fault)) if command.action != b'q' => Err(fault),
            _ => Ok(()),
        }
    }

    /// Notes that a chunk is missing from the image that is coming.
    pub fn lose_part(&mut self, fault: Fault) {
        self.0.iter_mut().for_each(|(_, transfer)| transfer.fail(fault));
    }
}

/// Whether the command with `body` would make an image show.
pub fn places(body: &[u8]) -> bool {
    Command::parse(split_at_first(body, b';').0).is_some_and(|it| matches!(it.action, b'T' | b'p'))
}

/// Whether the command with `body` is a chunk that another follows.
pub fn has_more(body: &[u8]) -> bool {
    Command::parse(split_at_first(body, b';').0).is_some_and(|it| it.has_more)
}

/// For an image that is known by its number, this also fills in the `command`'s id.
fn obey(
    command: &mut Command,
    transfer: Transfer,
    surface: &mut Surface<'_, impl EventListener>,
) -> Result<(), Refusal> {
    if command.id != 0 && command.number != 0 {
        return Err(Fault::Unreadable.into());
    }
    let image = match command.action {
        b'q' => return Ok(load::bitmap(command, transfer).map(drop)?),
        0 | b't' | b'T' => {
            let bitmap = Arc::new(load::bitmap(command, transfer)?);
            if command.number != 0 {
                command.id = unused_id(surface.store);
            } else if let Some(old) = named(command, surface.store) {
                surface.store.remove_image(old);
            }
            surface.store.add_image(Stored { bitmap, id: command.id, number: command.number })
        }
        b'p' => named(command, surface.store).ok_or(Refusal::NoSuchImage)?,
        b'f' | b'a' | b'c' => return Err(Fault::Unsupported.into()),
        _ => return Err(Fault::Unreadable.into()),
    };
    command.id = surface.store.images[&image].id;
    if matches!(command.action, b'T' | b'p') {
        place::obey(command, image, surface)?;
    }
    Ok(())
}

/// The image that `command` names by its id or number.
fn named(command: &Command, store: &Store) -> Option<Key> {
    match (command.id, command.number) {
        (0, 0) => None,
        (0, number) => store.find(|image| image.number == number),
        (id, _) => store.find(|image| image.id == id),
    }
}

fn unused_id(store: &Store) -> u32 {
    let mut used: Vec<_> = store.images.values().map(|image| image.id).collect();
    used.sort_unstable();
    used.into_iter().fold(1, |free, id| free + u32::from(id == free))
}

/// Only a command that names its image is answered.
fn answer(command: &Command, outcome: &Result<(), Refusal>, answers: &mut String) {
    if (command.id, command.number) == (0, 0) || command.quiet > u32::from(outcome.is_err()) {
        return;
    }
    let names = [("i", command.id), ("I", command.number), ("p", command.placement)];
    let names = names.iter().filter(|(_, id)| *id != 0).map(|(key, id)| format!("{key}={id}"));
    let result = match outcome {
        Ok(()) => "OK".into(),
        Err(Refusal::NoSuchImage) => "ENOENT:there is no such image".into(),
        Err(Refusal::Fault(fault @ Fault::TooLarge)) => format!("EFBIG:{fault}"),
        Err(Refusal::Fault(fault @ Fault::NamesFile)) => format!("EPERM:{fault}"),
        Err(Refusal::Fault(fault)) => format!("EINVAL:{fault}"),
    };
    _ = write!(answers, "\x1b_G{};{result}\x1b\\", names.collect::<Vec<_>>().join(","));
}
