use ttydrive_render::Theme;
use ttydrive_term::{Cursor, CursorShape, Position};

use super::*;

#[test]
fn every_attribute_has_a_look_of_its_own() {
    let styles = "plain,bold,italic,bold italic,dim,inverse,hidden,strike,underline,\
        underline=double,underline=curly,underline=dotted,underline=dashed,\
        underline underline-color=red,fg=red,bg=red";
    for text in ["Ag", "Ωж", "日本"] {
        let look = |style| (format!("{text} {style}"), draw(&styled(text, style)));
        assert_all_differ(styles.split(',').map(look));
    }
}

#[test]
fn colours_are_exact() {
    let colors = [
        ("green", rgb(Color::palette(2))),
        ("bright-blue", rgb(Color::palette(12))),
        ("208", 0xff8700),
        ("244", 0x808080),
        ("#123456", 0x123456),
    ];
    for (name, value) in colors {
        for (text, style) in [("█", "fg="), (" ", "bg="), (" ", "inverse fg=")] {
            let pixels = draw(&styled(text, &format!("{style}{name}")));
            assert_eq!(count(&pixels, value), 9 * 20, "{style}{name}");
        }
    }
}

#[test]
fn bold_is_heavier_and_dim_is_fainter() {
    assert!(count(&draw(&styled("H", "bold")), INK) > count(&draw(&plain("H")), INK));
    assert_eq!(count(&draw(&styled("█", "dim fg=#808080 bg=#000000")), 0x505050), 9 * 20);
}

#[test]
fn hidden_text_leaves_only_its_background() {
    let hidden = draw(&styled("a😀", "hidden underline strike bg=red"));
    assert_eq!(hidden, draw(&styled("   ", "bg=red")));
}

#[test]
fn an_underline_has_its_own_colour_and_spans_a_wide_character() {
    let pixels = draw(&styled("\u{3000}", "underline underline-color=#ff0000"));
    assert_eq!((count(&pixels, 0xff0000), inked(&pixels)), (18, 18));
}

fn with_cursor(mut screen: Screen, col: u16, shape: CursorShape) -> Screen {
    screen.cursor = Cursor { position: Position::new(col, 0), visible: true, shape };
    screen
}

#[test]
fn the_cursor_has_three_shapes_and_can_be_hidden() {
    let shapes =
        [(CursorShape::Block, 9 * 20), (CursorShape::Bar, 2 * 20), (CursorShape::Underline, 9 * 2)];
    for (shape, area) in shapes {
        let mut screen = with_cursor(plain("  "), 1, shape);
        assert_eq!(cell(&draw(&screen), 1, 0).concat().iter().filter(|p| **p == INK).count(), area);
        screen.cursor.visible = false;
        assert_eq!(inked(&draw(&screen)), 0);
    }
}

#[test]
fn a_block_cursor_inverts_all_of_a_wide_character() {
    for col in [0, 1] {
        let screen = with_cursor(plain("日"), col, CursorShape::Block);
        assert_eq!(draw(&screen), draw(&styled("日", "inverse")));
    }
}

#[test]
fn the_cursor_shows_where_text_and_background_are_alike() {
    let screen = styled("  ", "fg=red bg=red");
    assert_ne!(draw(&with_cursor(screen.clone(), 0, CursorShape::Block)), draw(&screen));
}

#[test]
fn themes_differ_and_go_by_name() {
    assert_eq!(Theme::default().to_string(), "dark");
    assert_all_differ(Theme::NAMES.map(|name| {
        let theme: Theme = name.to_uppercase().parse().unwrap();
        assert_eq!(serde_json::to_value(&theme).unwrap(), name);
        assert_eq!(serde_json::from_value::<Theme>(name.into()).unwrap(), theme);
        let options = RenderOptions { theme, ..RenderOptions::default() };
        (name.to_owned(), render(&styled("a", "fg=red bg=magenta"), &options).unwrap().pixels)
    }));
    assert!("drak".parse::<Theme>().unwrap_err().hint.contains("dark, light"));
}
