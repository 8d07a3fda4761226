use ttydrive_render::svg;
use ttydrive_term::ErrorKind;

use super::*;

#[test]
fn a_bad_font_size_is_refused() {
    for size in [0.0, -15.0, 7.9, 97.0, f32::NAN, f32::INFINITY] {
        assert_eq!(render(&plain("a"), &sized(size)).unwrap_err().kind, ErrorKind::Limit);
        assert_eq!(svg(&plain("a"), &sized(size)).unwrap_err().hint, "choose a size from 8 to 96");
    }
}

#[test]
fn a_huge_picture_is_refused_with_a_size_that_fits() {
    let screen = Screen { size: Size::new(1000, 1000), ..plain("a") };
    let error = render(&screen, &RenderOptions::default()).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Limit);
    assert!(error.hint.contains("font size of 9 or less"), "{error:?}");
    assert_eq!(render(&screen, &sized(9.0)).unwrap().pixels.width, 5014);
}

#[test]
fn a_screen_that_disagrees_with_its_size_is_cut() {
    let screen =
        Screen { size: Size::new(2, 1), ..styled("a日本\nb", "italic bg=red underline") };
    for size in [8.0, 15.0, 96.0] {
        let pixels = render(&screen, &sized(size)).unwrap().pixels;
        assert_eq!(pixels.data.len() as u32, pixels.width * pixels.height);
    }
}
