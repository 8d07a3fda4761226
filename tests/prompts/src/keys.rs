//! Reads keys with crossterm until `q`, and saves their names in the file `got`.

use crossterm::event::{self, Event, KeyCode, KeyModifiers};
use crossterm::terminal;

fn main() -> std::io::Result<()> {
    terminal::enable_raw_mode()?;
    println!("reading");
    let mut names = String::new();
    loop {
        let Event::Key(key) = event::read()? else { continue };
        let held = if key.modifiers.contains(KeyModifiers::ALT) { "Alt+" } else { "" };
        names += &format!("{held}{} ", key.code);
        if key.code == KeyCode::Char('q') {
            terminal::disable_raw_mode()?;
            return std::fs::write("got", names);
        }
    }
}
