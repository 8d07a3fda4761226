//! What the parser calls: our own behaviour first, and then what is passed on unchanged.

use alacritty_terminal::index::Line;
use alacritty_terminal::term::TermMode;
use alacritty_terminal::vte::ansi::{
    Attr, CharsetIndex, ClearMode, CursorShape, CursorStyle, Handler, Hyperlink, LineClearMode,
    Mode, PrivateMode, StandardCharset, TabulationClearMode,
};

use super::{BLINK, Terminal};

macro_rules! pass_on {
    ($($method:ident($($argument:ident: $type:ty),*);)*) => {$(
        #[inline]
        fn $method(&mut self, $($argument: $type),*) {
            Handler::$method(&mut self.term, $($argument),*);
        }
    )*};
}

impl Handler for Terminal {
    #[inline]
    fn input(&mut self, ch: char) {
        if self.has_images { self.write_over_image(ch) } else { self.write(ch) }
    }

    #[inline]
    fn linefeed(&mut self) {
        self.index();
        if self.mode().contains(TermMode::LINE_FEED_NEW_LINE) {
            self.go_to_line_start();
        }
    }

    #[inline]
    fn carriage_return(&mut self) {
        self.go_to_line_start();
    }

    fn bell(&mut self) {
        self.bells += 1;
    }

    #[inline]
    fn terminal_attribute(&mut self, attribute: Attr) {
        let flags = &mut self.term.grid_mut().cursor.template.flags;
        match attribute {
            Attr::BlinkSlow | Attr::BlinkFast => flags.insert(BLINK),
            Attr::CancelBlink => flags.remove(BLINK),
            // This is the parser's name for SGR 21.
            Attr::CancelBold => self.term.terminal_attribute(Attr::DoubleUnderline),
            _ => self.term.terminal_attribute(attribute),
        }
    }

    fn goto(&mut self, row: i32, col: usize) {
        self.go_to_address(row.max(0) as usize, col);
    }

    fn goto_line(&mut self, row: i32) {
        self.goto(row, self.address().1);
    }

    fn goto_col(&mut self, col: usize) {
        self.go_to_address(self.address().0, col);
    }

    fn move_up(&mut self, count: usize) {
        self.go_up(count);
    }

    fn move_down(&mut self, count: usize) {
        self.go_down(count);
    }

    fn move_forward(&mut self, count: usize) {
        self.place(self.row(), (self.col() + count).min(self.right_stop()));
    }

    fn move_backward(&mut self, count: usize) {
        self.go_left(count);
    }

    fn backspace(&mut self) {
        self.go_left(1);
    }

    fn move_up_and_cr(&mut self, count: usize) {
        self.go_up(count);
        self.go_to_line_start();
    }

    fn move_down_and_cr(&mut self, count: usize) {
        self.go_down(count);
        self.go_to_line_start();
    }

    fn put_tab(&mut self, count: u16) {
        self.tab_with(|it| it.term.put_tab(count));
    }

    fn move_forward_tabs(&mut self, count: u16) {
        self.tab_with(|it| it.term.move_forward_tabs(count));
    }

    fn move_backward_tabs(&mut self, count: u16) {
        self.tab_back(count);
    }

    fn save_cursor_position(&mut self) {
        self.save_cursor();
    }

    fn restore_cursor_position(&mut self) {
        self.restore_cursor();
    }

    fn set_active_charset(&mut self, index: CharsetIndex) {
        self.charset = index;
        self.term.set_active_charset(index);
    }

    fn set_scrolling_region(&mut self, top: usize, bottom: Option<usize>) {
        self.set_row_margins(top, bottom.unwrap_or(usize::MAX));
    }

    fn reverse_index(&mut self) {
        self.index_up();
    }

    fn scroll_up(&mut self, count: usize) {
        if self.is_narrowed {
            self.shift_up(self.margins.rows.clone(), count);
        } else {
            self.term.scroll_up(count);
        }
    }

    fn scroll_down(&mut self, count: usize) {
        if self.is_narrowed {
            self.shift_down(self.margins.rows.clone(), count);
        } else {
            self.term.scroll_down(count);
        }
    }

    fn insert_blank_lines(&mut self, count: usize) {
        if self.is_narrowed {
            self.shift_from_cursor(|it, rows| it.shift_down(rows, count));
        } else {
            self.term.insert_blank_lines(count);
        }
    }

    fn delete_lines(&mut self, count: usize) {
        if self.is_narrowed {
            self.shift_from_cursor(|it, rows| it.shift_up(rows, count));
        } else {
            self.term.delete_lines(count);
        }
    }

    fn insert_blank(&mut self, count: usize) {
        self.insert_cells(count);
    }

    fn delete_chars(&mut self, count: usize) {
        self.delete_cells(count);
    }

    fn clear_screen(&mut self, mode: ClearMode) {
        let is_partial = matches!(mode, ClearMode::Above | ClearMode::Below);
        let rows = if is_partial { self.whole_screen().rows } else { 0..0 };
        self.sparing_images(rows, |terminal| {
            // alacritty_terminal misses the first row when the cursor is in the second.
            if matches!(mode, ClearMode::Above) && terminal.row() == 1 {
                terminal.term.grid_mut().reset_region(..Line(1));
            }
            terminal.term.clear_screen(mode);
        });
    }

    fn clear_line(&mut self, mode: LineClearMode) {
        self.sparing_images(self.row()..self.row() + 1, |it| it.term.clear_line(mode));
    }

    fn erase_chars(&mut self, count: usize) {
        self.sparing_images(self.row()..self.row() + 1, |it| it.term.erase_chars(count));
    }

    fn decaln(&mut self) {
        self.clear_margins();
        self.place(0, 0);
        self.term.decaln();
    }

    fn set_private_mode(&mut self, mode: PrivateMode) {
        self.switch_mode(mode, true);
    }

    fn unset_private_mode(&mut self, mode: PrivateMode) {
        self.switch_mode(mode, false);
    }

    fn reset_state(&mut self) {
        self.reset_fully();
    }

    pass_on! {
        set_horizontal_tabstop();
        clear_tabs(mode: TabulationClearMode);
        configure_charset(index: CharsetIndex, charset: StandardCharset);
        set_hyperlink(link: Option<Hyperlink>);
        set_cursor_style(style: Option<CursorStyle>);
        set_cursor_shape(shape: CursorShape);
        set_title(title: Option<String>);
        push_title();
        pop_title();
        set_mode(mode: Mode);
        unset_mode(mode: Mode);
        report_mode(mode: Mode);
        report_private_mode(mode: PrivateMode);
        identify_terminal(marker: Option<char>);
        device_status(kind: usize);
        text_area_size_pixels();
        text_area_size_chars();
    }
}
