use std::io::Write;

use flate2::write::ZlibEncoder;

use super::*;
use crate::Position;
use crate::limits::{IMAGE_MEMORY, MAX_IMAGE_SEQUENCE, MAX_IMAGE_TRANSFER, MAX_IMAGES};

fn command(keys: &str, data: impl AsRef<[u8]>) -> String {
    format!("\x1b_G{keys};{}\x1b\\", base64(data))
}

/// A command with a red image of 3 by 2 cells.
fn red(keys: &str) -> String {
    command(&format!("s=30,v=40,{keys}"), RED.repeat(30 * 40))
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn each_format_gives_the_same_screen() {
    let mut terminal = Terminal::after(red("a=T"));
    assert_eq!((terminal.parts().as_str(), terminal.cursor()), ("0,0+3x2", (3, 1)));
    assert_eq!((first_pixel(&terminal.image()), terminal.answers()), (RED, String::new()));
    let (rgb, png) = (RED[..3].repeat(30 * 40), red_file(ImageFormat::Png, 30, 40));
    // Each chunk is padded by itself, as chafa's are.
    let chunks: String = rgb.chunks(1000).map(|chunk| command("m=1", chunk)).collect();
    for output in [
        command("a=T,f=24,s=30,v=40", &rgb),
        command("a=T,f=24,s=30,v=40,o=z", zlib(&rgb)),
        command("a=T,f=100", &png),
        command("a=T,f=100,o=z", zlib(&png)),
        format!("\x1b_Ga=T,f=24,s=30,v=40,m=1\x1b\\{chunks}\x1b_Gm=0\x1b\\"),
        command("a=T,s=9,v=9,m=1", "cut off") + &red("a=T"),
    ] {
        assert_eq!(Terminal::after(&output).screen(), terminal.screen(), "{:?}", &output[..30]);
    }
}

#[test]
fn keys_crop_scale_and_shift_a_placement() {
    for (keys, parts, cursor) in [
        ("c=6", "0,0+6x4", (6, 3)),
        ("r=1", "0,0+2x1", (2, 0)),
        ("c=20,r=1", "0,0+20x1", (0, 1)),
        ("x=10,h=20", "0,0+2x1", (2, 0)),
        ("X=1,Y=1", "0,0+4x3", (4, 2)),
        ("c=30,r=9,C=1", "0,0+20x6", (0, 0)),
    ] {
        let mut terminal = Terminal::after(red(&format!("a=T,{keys}")));
        assert_eq!((terminal.parts().as_str(), terminal.cursor()), (parts, cursor), "{keys}");
    }
}

#[test]
fn ids_name_images_and_placements() {
    let mut terminal = Terminal::after(red("i=7"));
    assert_eq!(
        (terminal.parts(), terminal.answers()),
        (String::new(), "\x1b_Gi=7;OK\x1b\\".into())
    );
    terminal.print("\x1b_Ga=p,i=7,p=1\x1b\\\x1b_Ga=p,i=7,p=2,q=1\x1b\\");
    assert_eq!(terminal.answers(), "\x1b_Gi=7,p=1;OK\x1b\\");
    assert_eq!(terminal.print("\x1b_Ga=p,i=7,p=1,q=2\x1b\\").parts(), "3,1+3x2 6,2+3x2");
    assert_eq!(terminal.print(red("i=7,q=1")).parts(), "");
    assert!(terminal.print("\x1b_Ga=p,i=8,q=1\x1b\\").answers().starts_with("\x1b_Gi=8;ENOENT"));
    assert_eq!(terminal.print(red("I=5")).answers(), "\x1b_Gi=1,I=5;OK\x1b\\");
    assert_eq!(terminal.print("\x1b[H\x1b_Ga=p,I=5\x1b\\").parts(), "0,0+3x2");
}

#[test]
fn text_and_other_images_do_not_cut_into_it() {
    let mut terminal = Terminal::after(format!("under\r{}", red("a=T,C=1,z=5")));
    terminal.print(red("a=T,C=1,z=-1")).print("over");
    assert_eq!(terminal.parts(), "0,0+3x2 0,0+3x2");
    let screen = terminal.screen();
    assert_eq!((screen.text().as_str(), screen.images.shown[0].z), ("overr", -1));
    let erased = terminal.print("\r\x1b[9X\x1b[K\x1b[J     \r\n     \x1b[1J").parts();
    assert_eq!(erased, "0,0+3x2 0,0+3x2");
    assert_eq!(terminal.print("\x1b[S").parts(), "0,0+3x1 0,0+3x1");
    assert_eq!(terminal.print("\x1b[2J").parts(), "");
}

#[test]
fn a_link_under_it_stays() {
    let mut terminal = Terminal::after("\x1b]8;;https://example.org\x07link\x1b]8;;\x07\r");
    let links = terminal.screen().links();
    assert_eq!((links.len(), terminal.print(red("a=T")).screen().links()), (1, links));
}

#[test]
fn a_delete_takes_what_it_names() {
    let (first, second, both) = ("0,0+3x2", "3,1+3x2", "0,0+3x2 3,1+3x2");
    let start = red("a=T,i=4,p=9,q=1") + &red("a=T,I=2,z=3,q=1") + "\x1b[H";
    for (keys, left) in [
        ("", ""),
        ("d=a", ""),
        ("d=i,i=4", second),
        ("d=i,i=4,p=8", both),
        ("d=n,I=2", first),
        ("d=r,x=2,y=4", second),
        ("d=c", second),
        ("d=p,x=4,y=2", first),
        ("d=q,x=4,y=2,z=1", both),
        ("d=x,x=3", second),
        ("d=y,y=3", first),
        ("d=z,z=3", first),
    ] {
        assert_eq!(
            Terminal::after(format!("{start}\x1b_Ga=d,{keys}\x1b\\")).parts(),
            left,
            "{keys}"
        );
    }
    for (target, result) in [('i', "OK"), ('I', "ENOENT"), ('A', "ENOENT")] {
        let output = format!("{start}\x1b_Ga=d,d={target},i=4\x1b\\\x1b_Ga=p,i=4\x1b\\");
        assert!(Terminal::after(output).answers().contains(result), "{target}");
    }
    assert_eq!(Terminal::after(red_sixel(10, 20) + "\x1b_Ga=d\x1b\\").parts(), "0,0+1x1");
}

#[test]
fn a_query_is_answered_and_leaves_nothing() {
    let mut terminal = Terminal::after("\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\");
    assert_eq!(terminal.answers(), "\x1b_Gi=31;OK\x1b\\");
    assert!(terminal.print("\x1b_Ga=p,i=31\x1b\\").answers().contains("ENOENT"));
}

#[test]
fn files_and_shared_memory_are_refused() {
    for medium in ['f', 't', 's'] {
        for (action, faults) in [('q', &[][..]), ('T', &[Fault::NamesFile])] {
            let keys = format!("a={action},i=1,f=100,t={medium}");
            let mut terminal = Terminal::after(command(&keys, "picture.png"));
            assert!(terminal.answers().starts_with("\x1b_Gi=1;EPERM:"));
            assert_eq!(terminal.faults(), faults);
        }
    }
}

#[test]
fn what_cannot_be_shown_is_flagged() {
    for (output, fault) in [
        (command("a=T,s=5000,v=5000", RED), Fault::TooLarge),
        (command("a=T,s=1,v=1,o=z", zlib(&[0; 100_000])), Fault::TooLarge),
        (red("a=T,c=1000,r=1000"), Fault::TooLarge),
        (command("a=T,s=2,v=1", RED), Fault::Unreadable),
        (red("a=T,x=30"), Fault::Unreadable),
        (red("a=f"), Fault::Unsupported),
        (red("a=T,P=1"), Fault::Unsupported),
    ] {
        let mut terminal = Terminal::after(&output);
        assert_eq!((terminal.faults(), terminal.parts()), (vec![fault], String::new()));
    }
}

#[test]
fn chunks_cannot_add_up_without_end() {
    let chunk = format!("\x1b_Gm=1;{}\x1b\\", "A".repeat(MAX_IMAGE_SEQUENCE / 2));
    let mut terminal = Terminal::after("\x1b_Ga=T,f=100,i=1,m=1\x1b\\");
    (0..=MAX_IMAGE_TRANSFER / (MAX_IMAGE_SEQUENCE / 2)).for_each(|_| _ = terminal.print(&chunk));
    assert!(terminal.print("\x1b_Gm=0\x1b\\").answers().starts_with("\x1b_Gi=1;EFBIG"));
}

#[test]
fn the_oldest_images_make_room() {
    let packed = zlib(&vec![0; IMAGE_MEMORY / 2]);
    let large = |keys: &str| command(&format!("s=4096,v=4096,o=z,q=2,{keys}"), &packed);
    let mut terminal =
        Terminal::after(large("a=T,c=1,r=1") + &large("i=1") + &large("a=T,c=2,r=1"));
    assert_eq!((terminal.parts().as_str(), terminal.faults()), ("0,0+1x1 1,0+2x1", vec![]));
    assert_eq!(terminal.print(large("a=T,c=3,r=1")).parts(), "1,0+2x1 3,0+3x1");
    assert_eq!(terminal.faults(), [Fault::TooMany]);

    let mut terminal = Terminal::after("");
    for id in 1..=MAX_IMAGES + 1 {
        terminal.print(command(&format!("i={id},s=1,v=1,q=2"), RED));
    }
    assert!(terminal.print("\x1b_Ga=p,i=1\x1b\\").answers().contains("ENOENT"));
    assert!(terminal.print("\x1b_Ga=p,i=2\x1b\\").answers().contains("OK"));
}

#[test]
fn placeholders_show_a_virtual_placement() {
    let mut terminal = Terminal::after(red("a=T,U=1,i=33554474,c=3,r=2"));
    assert_eq!((terminal.parts().as_str(), terminal.cursor()), ("", (0, 0)));
    // The id is 42 with a high byte of 2. Only the first cell of each row says where it is.
    let row = |mark| format!("\u{10eeee}{mark}\u{305}\u{30e}\u{10eeee}\u{10eeee}");
    terminal.print(format!("\x1b[38;5;42ma{}\r\nb{}c", row('\u{305}'), row('\u{30d}')));
    assert_eq!(terminal.parts(), "1,0+3x2");
    assert_eq!(terminal.screen().text(), "a\nb   c");
    assert_eq!(terminal.print("\x1b[S\x1b_Ga=d\x1b\\").parts(), "1,0+3x1");
    assert_eq!(terminal.image().parts[0].from, Position::new(0, 1));
}

#[test]
fn a_terminal_without_the_protocol_says_what_it_missed() {
    let mut terminal = Terminal::with(&[Protocol::Sixel], red("a=q,i=1"));
    assert!(terminal.screen().images.is_empty() && terminal.answers().is_empty());
    assert_eq!(terminal.print(red("a=T")).faults(), [Fault::Backend]);
    assert_eq!(terminal.cursor(), (0, 0));
}
