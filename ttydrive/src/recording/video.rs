//! MP4 and WebM files.
//!
//! The pictures are set aside while the session runs, and ffmpeg gets them at the end. An encoder
//! beside the program would slow it, and one that fell behind would cost frames.

use std::fs::File;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use ttydrive_core::os::caller;
use ttydrive_core::os::process::find_program;

use super::animation::Reel;
use super::tape::Tape;
use crate::render::{Scene, Stage, encode_png};
use crate::{Error, Result, Screen, Size};

/// The last picture stays at least two frames, or it could fall between them.
const LAST_FRAME: Duration = Duration::from_millis(70);
/// Players need even sides and colours at half the resolution, and guess at a matrix that is not named.
/// From a palette, ffmpeg would convert by another matrix than the one that it is given.
const PICTURE: &str = "-vf format=rgb24,crop=trunc(iw/2)*2:trunc(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,fps=30 \
    -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Container {
    Mp4,
    WebM,
}

impl Container {
    fn options(self) -> &'static str {
        match self {
            Self::Mp4 => "-c:v libx264 -preset veryfast -crf 18 -movflags +faststart -f mp4",
            Self::WebM => "-c:v libvpx-vp9 -deadline realtime -cpu-used 6 -crf 24 -b:v 0 -f webm",
        }
    }
}

/// The caller's ffmpeg, set to one container.
#[derive(Clone)]
pub struct Encoder {
    program: PathBuf,
    container: Container,
}

impl Encoder {
    pub fn find(container: Container) -> Result<Self> {
        let found =
            find_program("ffmpeg".as_ref(), caller::variable("PATH").as_deref(), "/".as_ref());
        let program = found.ok_or_else(|| {
            Error::usage(
                "a video needs ffmpeg, which is not on the PATH",
                "install it, as with `apt install ffmpeg` or `brew install ffmpeg`, or record a .gif",
            )
        })?;
        Ok(Self { program, container })
    }

    /// Encodes one picture, so that an ffmpeg which lacks the codec does not cost a whole recording.
    pub async fn try_out(&self) -> Result<()> {
        let encoder = self.clone();
        let trial = tokio::task::spawn_blocking(move || {
            let screen = Screen::blank(Size::new(8, 2));
            let pictures =
                PictureFile::new(Stage::new(screen.size, &<_>::default(), <_>::default())?)?;
            encoder.encode(pictures.end_with(&screen.into(), Duration::ZERO)?).map(drop)
        });
        ttydrive_core::joined(trial.await)
    }

    fn encode(&self, pictures: File) -> Result<Vec<u8>> {
        // An MP4 cannot go through a pipe, since its index is moved to the front afterwards.
        let draft = tempfile::NamedTempFile::new().map_err(no_room)?;
        let ran = Command::new(&self.program)
            .args("-v error -y -f ivf -i pipe:0".split(' '))
            .args(PICTURE.split(' ').chain(self.container.options().split(' ')))
            .arg(draft.path())
            .stdin(pictures)
            .stdout(Stdio::null())
            .output()
            .map_err(|cause| Error::cannot_start(&self.program, cause))?;
        if !ran.status.success() {
            let said = String::from_utf8_lossy(&ran.stderr);
            let cause = said.lines().next().map_or_else(|| ran.status.to_string(), str::to_owned);
            return Err(Error::backend(
                format!("{} failed: {cause}", self.program.display()),
                "an .mp4 needs an ffmpeg with libx264, and a .webm one with libvpx; a .gif needs none",
            ));
        }
        std::fs::read(draft.path()).map_err(|cause| Error::file("read", draft.path(), cause))
    }
}

fn no_room(cause: std::io::Error) -> Error {
    Error::file("keep a video's pictures in", &std::env::temp_dir(), cause)
}

/// PNG files with their times, as IVF: the simplest container that ffmpeg reads which has times.
struct PictureFile {
    stage: Stage,
    file: File,
    time: Duration,
}

impl PictureFile {
    fn new(stage: Stage) -> Result<Self> {
        let (mut file, (width, height)) = (tempfile::tempfile().map_err(no_room)?, stage.size());
        // After the size: a time base of 1/1000, and a length that is not known.
        let numbers = [width | height << 16, 1000, 1, 0, 0].map(u32::to_le_bytes);
        file.write_all(&[b"DKIF\0\0\x20\0MPNG", numbers.as_flattened()].concat())
            .map_err(no_room)?;
        Ok(Self { stage, file, time: Duration::ZERO })
    }

    fn add(&mut self, scene: &Scene, shown_for: Duration) -> Result<()> {
        let start = self.time.as_millis() as u64;
        self.time += shown_for;
        if self.time.as_millis() as u64 == start {
            return Ok(());
        }
        let png = encode_png(&self.stage.picture(scene));
        let frame = [&(png.len() as u32).to_le_bytes()[..], &start.to_le_bytes(), &png].concat();
        self.file.write_all(&frame).map_err(no_room)
    }

    fn end_with(mut self, last: &Scene, shown_for: Duration) -> Result<File> {
        // A picture has no length of its own, so the last comes again to mark the end.
        self.add(last, shown_for.max(LAST_FRAME))?;
        self.add(last, LAST_FRAME)?;
        self.file.rewind().map_err(no_room)?;
        Ok(self.file)
    }
}

pub struct Video {
    encoder: Encoder,
    pictures: PictureFile,
    tape: Tape,
}

impl Video {
    pub fn create(path: &Path, stage: Stage, encoder: Encoder) -> Result<Self> {
        Ok(Self { encoder, pictures: PictureFile::new(stage)?, tape: Tape::create(path)? })
    }
}

impl Reel for Video {
    fn add(&mut self, scene: &Scene, shown_for: Duration) -> Result<()> {
        self.pictures.add(scene, shown_for)
    }

    fn finish(mut self, last: &Scene, shown_for: Duration) -> Result<()> {
        let video = self.encoder.encode(self.pictures.end_with(last, shown_for)?)?;
        self.tape.write(&video, &[])?;
        self.tape.close()
    }
}
