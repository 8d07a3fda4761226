//! Animated GIF files, which can be played at every moment of their recording.

use std::path::Path;
use std::time::Duration;

use super::animation::Reel;
use super::tape::Tape;
use crate::Result;
use crate::render::{GifWriter, Scene, Stage};

/// The last screen stays at least this long before the GIF starts over.
const LAST_FRAME: Duration = Duration::from_secs(1);
/// The byte that ends a GIF.
const TRAILER: &[u8] = b";";

pub struct Gif {
    writer: GifWriter<Vec<u8>>,
    tape: Tape,
}

impl Gif {
    pub fn create(path: &Path, stage: Stage) -> Result<Self> {
        Ok(Self { writer: GifWriter::on(Vec::new(), stage)?, tape: Tape::create(path)? })
    }
}

impl Reel for Gif {
    fn add(&mut self, scene: &Scene, shown_for: Duration) -> Result<()> {
        self.writer.scene(scene, shown_for)?;
        let frames = self.writer.take_written();
        if frames.is_empty() { Ok(()) } else { self.tape.write(&frames, TRAILER) }
    }

    fn rest(&mut self, last: &Scene) -> Result<()> {
        let ending = self.writer.ending(last, LAST_FRAME)?;
        self.tape.write(&self.writer.take_written(), &ending)
    }

    fn finish(mut self, last: &Scene, shown_for: Duration) -> Result<()> {
        self.writer.scene(last, shown_for.max(LAST_FRAME))?;
        self.tape.write(&self.writer.finish()?, &[])?;
        self.tape.close()
    }
}
