//! Reads what a far shell's watcher reports of its kernel. `shell/watcher.sh` writes it.

use super::channel::{self, File, Files};
use super::tally::{Blocked, Tally};
use super::{Activity, KernelView, Program};
use crate::os::tty::LineModes;

/// One look at a far terminal whose foreground is asleep, put together line by line.
#[derive(Default)]
pub struct FarLook {
    programs: Vec<Program>,
    /// Those of the last program.
    files: Files,
    tally: Tally,
    hosts_a_terminal: bool,
}

/// What a look has shown.
#[derive(Clone, Debug)]
pub struct FarView {
    pub kernel: KernelView,
    /// The [image](Program::image) of the shell that is being watched.
    pub shell: u64,
}

impl FarLook {
    /// Takes the next line, and gives the result after the last.
    pub fn take(&mut self, line: &str) -> Option<FarView> {
        let mut words = line.split(' ').filter(|word| !word.is_empty());
        match words.next()? {
            "process" => self.take_process(words),
            "thread" => self.take_thread(words),
            "end" => return std::mem::take(self).finish(words),
            _ => None,
        };
        None
    }

    /// `PID STACK FILES NAME WORD...`, where each of the files is a letter and a descriptor.
    fn take_process<'a>(&mut self, mut words: impl Iterator<Item = &'a str>) -> Option<()> {
        let (pid, image) = identity(&mut words)?;
        self.files = Files::default();
        for file in words.next()?.split(',') {
            let Some((letter, Ok(descriptor))) =
                file.split_at_checked(1).map(|(letter, number)| (letter, number.parse()))
            else {
                continue;
            };
            let kind = match letter {
                "t" => File::Terminal,
                "m" => File::Master,
                "p" => File::Pipe,
                "e" => {
                    self.files.epolled.push(descriptor);
                    continue;
                }
                _ => File::Other,
            };
            self.files.open.push((descriptor, kind));
        }
        self.hosts_a_terminal |= self.files.has(File::Master);
        self.programs.push(Program::new(pid, image, words.next()?, &Vec::from_iter(words)));
        Some(())
    }

    /// `ID STATE CHANNEL`, and the number and arguments of its system call if they may be read.
    fn take_thread<'a>(&mut self, mut words: impl Iterator<Item = &'a str>) -> Option<()> {
        let (pid, thread) = (self.programs.last()?.pid, words.next()?.parse().ok()?);
        let (state, channel) = (words.next()?, words.next()?);
        let hex = |word: &str| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok();
        let arguments = Vec::from_iter(words.skip(1).filter_map(hex)).first_chunk().copied();
        let blocked = match state {
            "R" | "D" => Blocked::No,
            _ => channel::blocked_on(channel, arguments, thread == pid, || &self.files),
        };
        self.tally.add(pid, thread, blocked);
        Some(())
    }

    /// `PID STACK` of the shell, and those of the terminal's modes that are on.
    fn finish<'a>(self, mut words: impl Iterator<Item = &'a str>) -> Option<FarView> {
        let (_, shell) = identity(&mut words)?;
        let on = Vec::from_iter(words);
        let (canonical, echo) = (on.contains(&"icanon"), on.contains(&"echo"));
        let key = |name, key| (canonical && on.contains(&name)).then_some(key);
        let modes = LineModes {
            canonical,
            echo,
            is_transparent: !on.contains(&"opost"),
            translates_enter: on.contains(&"icrnl"),
            kill_key: key("kill", '\x15'),
            push_key: key("eof", '\x04'),
            reprint_key: None,
        };
        let activity = match self.tally.activity(false) {
            // Whoever has changed the modes may read from outside the foreground, as pinentry does.
            Activity::Elsewhere if !canonical || !echo => Activity::Unknown,
            activity => activity,
        };
        let pid = self.tally.waiter.map(|it| it.pid).or(self.tally.hidden);
        let program = self.programs.into_iter().find(|it| pid.is_none_or(|pid| it.pid == pid));
        let mut kernel =
            KernelView { activity, program, modes: Some(modes), is_far: true, ..<_>::default() };
        kernel.note_any_relay();
        kernel.relayed |= self.hosts_a_terminal && modes.is_transparent;
        Some(FarView { kernel, shell })
    }
}

/// A far process's id, and an image that differs for each process and after each `exec`.
fn identity<'a>(words: &mut impl Iterator<Item = &'a str>) -> Option<(u32, u64)> {
    let (pid, stack): (u32, u64) = (words.next()?.parse().ok()?, words.next()?.parse().ok()?);
    Some((pid, stack ^ u64::from(pid).rotate_right(24)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fuzz_any_report_can_be_read() {
        let words =
            ["process 7 1 ", "thread 7 S ", "end 7 1 ", "t0,e0,", "wait_woken ", "0x0 ", "\n"];
        ttydrive_fuzz::check(&words, |report| {
            let mut look = FarLook::default();
            let views = String::from_utf8_lossy(report);
            for view in views.lines().filter_map(|line| look.take(line)) {
                assert!(view.kernel.is_far && view.kernel.modes.is_some());
            }
        });
    }
}
