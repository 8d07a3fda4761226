//! Confirming a list of ticks. In some dialogs Enter only ticks, and a button confirms.

use regex::regex;

use super::dialogue::{Dialogue, Effect, Ending};
use super::moving::Layout;
use crate::form::{Form, Menu};
use crate::ready::timing::LONG_REST;
use crate::{KeyCode, Result, Screen};

impl Dialogue<'_> {
    /// Sends the Enter for a list that `is_right`. If the list stays, a tick that the Enter has
    /// changed is put back, and an OK button is pressed if there is one.
    pub async fn confirm_list(
        &mut self,
        layout: &Layout,
        is_right: impl Fn(&Form) -> bool,
    ) -> Result<Ending> {
        let (screen, menu) = (self.session.own_screen(), self.menu(layout));
        let ending = self.confirm(String::new(), &is_right).await?;
        let Some(menu) = menu.filter(|it| it.ticks.is_some() && ending == Ending::Entered) else {
            return Ok(ending);
        };
        let asked = self.form.clone();
        if self.is_left_standing(&screen, &menu).await? {
            let has_changed_a_tick = |now: Menu| {
                (&now.items, now.selected) == (&menu.items, menu.selected)
                    && now.ticks != menu.ticks
            };
            if self.menu(layout).is_some_and(has_changed_a_tick) {
                _ = self.toggle(layout).await?;
            }
            if self.form.as_ref().is_some_and(is_right) {
                return self.press_ok_button(&screen).await.map(|()| ending);
            }
        }
        self.form = asked;
        Ok(ending)
    }

    /// Whether all of `screen` but the selected item of `menu` still shows, though the program has
    /// had the time to go on.
    async fn is_left_standing(&mut self, screen: &Screen, menu: &Menu) -> Result<bool> {
        let session = self.session;
        let is_same = || {
            let now = session.own_screen();
            let mut rows = now.rows.iter().zip(&screen.rows).enumerate();
            rows.all(|(at, (now, then))| at == menu.row || now.text() == then.text())
        };
        let has_gone_on = session.wait_for(LONG_REST, String::new, || (!is_same()).then_some(()));
        Ok(has_gone_on.await.is_err() && self.step("", Effect::Doubtful, |_| is_same()).await?)
    }

    /// Presses the OK button on `screen`, if the list has the focus and Tab takes it there.
    async fn press_ok_button(&mut self, screen: &Screen) -> Result<()> {
        let is_on_ok = |form: &Form| {
            form.buttons.as_ref().is_some_and(|it| it.current().eq_ignore_ascii_case("ok"))
        };
        if self.asked.form.buttons.is_none()
            && regex!(r"[<\[] *O[Kk] *[>\]]").is_match(&screen.text())
            && self.step(&self.key_of(KeyCode::Tab), Effect::Visible, is_on_ok).await?
        {
            self.confirm(String::new(), is_on_ok).await?;
        }
        Ok(())
    }
}
