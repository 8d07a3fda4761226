//! xterm's settings. It reads no others.

use ttydrive_core::{Color, Palette};

use crate::display::PING;
use crate::layout::{BORDER, DEFAULT_DISPLAY, Extent};
use crate::link::ANSWER;

const FIXED: &[&str] = &[
    // Text. The fontconfig file decides what the face's name leads to.
    "locale: false",
    "utf8: always",
    "renderFont: true",
    "faceName: monospace",
    "forceBoxChars: true",
    "boldColors: false",
    // xterm 379 crashes when it enlarges a character that comes from a fallback font.
    "fontDoublesize: false",
    // A VT420 that draws sixel too.
    "decTerminalID: 420",
    "decGraphicsID: 340",
    "numColorRegisters: 1024",
    // Nothing that depends on time, the pointer or the focus.
    "cursorBlink: never",
    "showBlinkAsBold: true",
    "alwaysHighlight: true",
    "pointerMode: 0",
    "buffered: false",
    // Every key and button goes to the program, as the terminfo entry describes it.
    "metaSendsEscape: true",
    "backarrowKey: false",
    "backarrowKeyIsErase: false",
    "deleteIsDEL: false",
    "shiftEscape: always",
    "openIm: false",
    "omitTranslation: fullscreen,scroll-lock,shift-fonts,paging,popup-menu,reset,select,wheel-mouse",
    // Strings end where the filter takes them to end.
    "brokenLinuxOSC: false",
    "brokenStringTerm: false",
    // A program may ask about the window, and change nothing but what is drawn in it.
    "allowFontOps: false",
    "allowTcapOps: false",
    "disallowedTcapOps: SetTcap",
    "allowWindowOps: false",
    "disallowedWindowOps: RestoreWin,MinimizeWin,SetWinPosition,SetWinSizePixels,RaiseWin,\
     LowerWin,SetWinSizeChars,MaximizeWin,FullscreenWin,GetIconTitle,GetWinTitle,SetWinLines,\
     SetXprop,GetSelection,SetSelection",
    "printerCommand:",
    "logInhibit: true",
    "tekInhibit: true",
    // Otherwise xterm runs a helper that lists the session as a login.
    "utmpInhibit: true",
    // There is no window manager, and a screenshot repaints what fast scrolling skipped.
    "borderWidth: 0",
    "waitForWm: false",
    "sessionMgt: false",
    "iconHint: none",
    "fastScroll: true",
];

/// The arguments that give xterm its settings, for a font of `points` on `display`.
pub fn arguments(points: f32, display: Extent, palette: &Palette) -> impl Iterator<Item = String> {
    let color = |name: &str, [red, green, blue]: [u8; 3]| {
        format!("{name}: {}", Color::Rgb(red, green, blue))
    };
    // xterm drops a sixel picture that is larger, and allocates this much for each.
    let (width, height) =
        (display.width.max(DEFAULT_DISPLAY.width), display.height.max(DEFAULT_DISPLAY.height));
    let chosen = [
        format!("maxGraphicSize: {width}x{height}"),
        format!("faceSize: {points}"),
        format!("internalBorder: {BORDER}"),
        // A ping is answered with a fixed string. If it made xterm interpret a fence instead, xterm
        // could go to sleep during a resize with that fence unread.
        format!("VT100.translations: #override <Message>{PING}: string(\"{ANSWER}\")"),
        color("foreground", palette.foreground),
        color("background", palette.background),
    ];
    // Without a colour of its own, the cursor has that of the text under it.
    let cursor =
        (palette.cursor != palette.foreground).then(|| color("cursorColor", palette.cursor));
    let ansi =
        (0..).zip(palette.ansi).map(move |(index, rgb)| color(&format!("color{index}"), rgb));
    let settings = FIXED.iter().map(ToString::to_string).chain(chosen).chain(cursor).chain(ansi);
    settings.flat_map(|setting| ["-xrm".to_owned(), format!("*{setting}")])
}
