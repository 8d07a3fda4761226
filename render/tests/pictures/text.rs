use super::*;

#[test]
fn many_scripts_and_symbols_are_drawn() {
    let text =
        "a é ệ Ω ж ש م ก क ქ 日 语 の カ ｶ 한 。 😀 ✅ ✔ ★ → ∑ ⏺ ⎿ 𝐀 \u{f07b} \u{e0a0} \u{f0219}";
    assert_all_differ(text.split(' ').chain([" "]).map(|text| {
        let rendered = render(&plain(text), &RenderOptions::default()).unwrap();
        assert_eq!(rendered.missing, []);
        (text.to_owned(), rendered.pixels)
    }));
}

#[test]
fn what_no_font_has_is_a_box_and_is_reported_once() {
    let screen = plain("\u{20000}\u{378}\u{378}\u{10fff0}a\u{e0100}");
    let rendered = render(&screen, &RenderOptions::default()).unwrap();
    assert_eq!(rendered.missing, ['\u{378}', '\u{20000}', '\u{10fff0}']);
    assert_eq!(cell(&rendered.pixels, 2, 0), cell(&rendered.pixels, 4, 0));
    assert!(cell(&rendered.pixels, 2, 0).concat().contains(&INK));
    // Now from the cache.
    assert_eq!(render(&screen, &RenderOptions::default()).unwrap(), rendered);
}

#[test]
fn spaces_and_joiners_draw_nothing() {
    assert_eq!(inked(&draw(&plain("\u{a0}\u{200b}\u{2003}\u{200d}\u{3000}\u{fe0f}"))), 0);
}

#[test]
fn combining_marks_compose_or_are_added() {
    for (apart, whole) in
        [("e\u{301}", "é"), ("\u{1112}\u{1161}\u{11ab}", "한"), ("か\u{3099}", "が")]
    {
        assert_eq!(draw(&plain(apart)), draw(&plain(whole)), "{whole}");
    }
    let ink = ["x", "x\u{302}", "x\u{302}\u{301}", "x\u{302}\u{301}\u{323}"]
        .map(|text| inked(&draw(&plain(text))));
    assert!(ink.is_sorted_by(|less, more| less < more), "{ink:?}");
}

#[test]
fn emoji_keep_their_own_colours_unless_shown_as_text() {
    for (text, coloured) in
        [("😀", true), ("❤\u{fe0f}", true), ("1\u{fe0f}\u{20e3}", true), ("❤", false)]
    {
        assert_eq!(draw(&styled(text, "fg=green")) == draw(&plain(text)), coloured, "{text}");
    }
}

#[test]
fn an_emoji_sequence_is_one_picture_in_its_first_two_cells() {
    for (sequence, first) in [("👍🏽", "👍"), ("👨‍👩‍👧", "👨"), ("🇯🇵", "🇯"), ("🏳️‍🌈", "🏳️")]
    {
        let pixels = draw(&plain(&format!("{sequence} ")));
        assert_ne!(cell(&pixels, 0, 0), cell(&draw(&plain(first)), 0, 0), "{sequence}");
        assert!(cell(&pixels, 2, 0).concat().iter().all(|pixel| *pixel == PAPER), "{sequence}");
    }
    // A sequence that the font lacks keeps its parts.
    assert_eq!(draw(&plain("🚀\u{200d}😀")), draw(&plain("🚀😀")));
}

#[test]
fn an_icon_spills_only_into_a_blank() {
    let blank = cell(&draw(&plain("  ")), 1, 0);
    assert_ne!(cell(&draw(&plain("\u{f07b} ")), 1, 0), blank);
    assert_eq!(cell(&draw(&plain("\u{f07b}x")), 1, 0), cell(&draw(&plain(" x")), 1, 0));
}

/// If this fails, so will users' baselines.
#[test]
fn pixels_are_the_same_on_every_machine_and_thread() {
    let screen =
        styled("Ag é x\u{302} Ωж ש ก 日한 😀👍🏽 \u{f07b} ╭╬╳⣿\u{e0b4}", "italic underline=curly");
    let checksum = |font_size| {
        let mut crc = flate2::Crc::new();
        let pixels = render(&screen, &sized(font_size)).unwrap().pixels;
        pixels.data.iter().for_each(|pixel| crc.update(&pixel.to_le_bytes()));
        crc.sum()
    };
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                assert_eq!([15.0, 22.5, 15.0].map(checksum), [1708441056, 2696570987, 1708441056])
            });
        }
    });
}
