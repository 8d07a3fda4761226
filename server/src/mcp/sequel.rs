//! The steps of a `then` argument, which follow a tool's own without a look by the model.
//!
//! So each is guarded. A command needs the one before to have succeeded. An input needs the program
//! to be asking a question that the model has named.

use rmcp::model::JsonObject;
use serde_json::Value;
use ttydrive::operation::Period;
use ttydrive::operations::{React, ReadOutput, Until};
use ttydrive::{Error, Result, State};

use super::action::Action;
use super::arguments::{self, Word};
use super::clip;
use super::link::call;
use super::misfit::Misfit;
use super::tools::{Exec, Input, Wait};
use super::view::{View, look};

/// How many questions one run of `each` steps may answer. One that rejects its answer asks for ever.
const MOST_ANSWERS: usize = 50;

pub struct Sequel(Vec<Step>);

struct Step {
    number: usize,
    /// Words of the question or prompt that it is meant for.
    when: Option<String>,
    /// Words of what was printed with that question.
    shows: Option<String>,
    /// It answers every question that it fits, for as long as they come.
    each: bool,
    is_command: bool,
    timeout: Option<Word<Period>>,
    action: Action,
}

/// A session between two steps.
struct Progress<'a> {
    session: &'a str,
    view: View,
    /// What came with the last step alone, or `None` if some of that was cut.
    news: Option<String>,
    earlier: Earlier,
}

impl Sequel {
    /// Checks every step, so that a slip in one leaves the terminal untouched.
    pub fn read(steps: Vec<JsonObject>) -> Result<Self> {
        let numbered = steps.into_iter().zip(1..);
        numbered.map(|(step, number)| Step::read(step, number)).collect::<Result<_>>().map(Self)
    }

    /// Takes the steps for as long as their guards hold, from the `view` of the tool's own step.
    /// The result is the last view, with the output of all.
    pub async fn follow(self, session: &str, view: View) -> Result<View> {
        let (news, earlier) = (news_of(&view), Earlier::default());
        let mut progress = Progress { session, view, news, earlier };
        for steps in self.0.chunk_by(|one, next| one.each && next.each) {
            let stop = match steps {
                [step] if !step.each => progress.take_once(step).await?,
                _ => progress.take_each(steps).await?,
            };
            if let Some(obstacle) = stop {
                let note = format!("stopped before step {} of then: {obstacle}", steps[0].number);
                progress.view.notes.insert(0, note);
                break;
            }
        }
        Ok(progress.earlier.put_before(progress.view))
    }
}

fn news_of(view: &View) -> Option<String> {
    // Beside output, a screen may still hold what came with earlier questions.
    let text = view.output.as_ref().filter(|it| !it.trim().is_empty()).or(view.screen.as_ref());
    let parts = text.into_iter().chain(&view.menu).map(String::as_str);
    (!view.truncated).then(|| Vec::from_iter(parts).join("\n"))
}

impl Progress<'_> {
    /// Takes `step`, or gives the reason not to.
    async fn take_once(&mut self, step: &Step) -> Result<Option<String>> {
        self.await_question(step).await?;
        if let Some(obstacle) = self.obstacle(step) {
            return Ok(Some(obstacle));
        } else if let Some(Misfit::Lacks(why) | Misfit::Unclear(why)) = self.misfit(step).await? {
            return Ok(Some(why));
        }
        self.take(step).await.map(|()| None)
    }

    /// Answers each question by the first of `steps` that fits it, until none does.
    async fn take_each(&mut self, steps: &[Step]) -> Result<Option<String>> {
        self.await_question(&steps[0]).await?;
        'questions: for _ in 0..MOST_ANSWERS {
            if self.view.state != State::NeedsInput {
                return Ok(None);
            }
            for step in steps {
                if let Some(obstacle) = self.obstacle(step) {
                    return Ok(Some(obstacle));
                }
                match self.misfit(step).await? {
                    Some(Misfit::Lacks(_)) => {}
                    // Either this rule or a later one might give the wrong answer.
                    Some(Misfit::Unclear(why)) => return Ok(Some(why)),
                    None => {
                        self.take(step).await?;
                        continue 'questions;
                    }
                }
            }
            return Ok(None);
        }
        let is_asking = self.view.state == State::NeedsInput;
        Ok(is_asking.then(|| format!("it has answered {MOST_ANSWERS} questions")))
    }

    async fn await_question(&mut self, step: &Step) -> Result<()> {
        if step.is_command || self.view.state != State::Running {
            return Ok(());
        }
        let asks = Wait { until: Some(Until::Input), timeout: step.timeout, ..<_>::default() };
        self.earlier.take_from(&mut self.view);
        self.view = match asks.condition()?.met(self.session).await {
            Ok(asking) => asking,
            // The obstacle says what there is to say.
            Err(_) => View::now(self.session).await?,
        };
        self.news = news_of(&self.view);
        Ok(())
    }

    /// Why no step like `step` must be taken now, if so.
    fn obstacle(&self, step: &Step) -> Option<String> {
        let needed = if step.is_command { State::Ready } else { State::NeedsInput };
        if self.view.state != needed {
            Some(format!("it needs the state {needed}"))
        } else if self.view.exit_code.is_some_and(|code| code != 0) {
            Some("the command before it failed".into())
        } else if self.view.is_in_doubt {
            Some("the step before it is not known to have succeeded".into())
        } else if step.shows.is_some() && self.news.is_none() {
            Some("what came with the question is too long to search".into())
        } else {
            None
        }
    }

    /// Why `step` is not meant for this question, if so.
    async fn misfit(&self, step: &Step) -> Result<Option<Misfit>> {
        let news = self.news.as_deref().unwrap_or_default();
        if let Some(shows) = &step.shows
            && let Some(misfit) =
                Misfit::of(news, shows, format!("{shows:?} did not come with the question"))
        {
            return Ok(Some(misfit));
        }
        let Some(when) = &step.when else { return Ok(None) };
        let question = call(self.session, React::default()).await?.text.unwrap_or_default();
        let is_above = Misfit::of(news, when, String::new()).is_none();
        let advice = if is_above { "; for text above it, use shows" } else { "" };
        Ok(Misfit::of(&question, when, format!("the question has no {when:?}{advice}")))
    }

    async fn take(&mut self, step: &Step) -> Result<()> {
        let answered = step.action.perform(self.session).await;
        let mut asked = std::mem::take(&mut self.view);
        self.view = answered.map_err(|error| {
            self.earlier.take_from(&mut asked);
            let (printed, number) =
                (self.earlier.output.as_deref().unwrap_or_default(), step.number);
            error.prefixed(format!(
                "{printed}the call got as far as step {number} of then, which failed: "
            ))
        })?;
        self.news = news_of(&self.view);
        if step.is_command || !read_as_one(self.session, &asked, &mut self.view).await {
            self.earlier.take_from(&mut asked);
        }
        Ok(())
    }
}

/// Makes the output of `answered` start where that of `asked` does, so that a drawn question shows
/// only in its last form. Returns whether it could.
async fn read_as_one(session: &str, asked: &View, answered: &mut View) -> bool {
    let (Some(first), Some(last)) = (&asked.span, &answered.span) else { return false };
    let span = first.start..last.end;
    if asked.truncated || answered.truncated || answered.screen.is_some() || span.is_empty() {
        return false;
    }
    // Output that ends on a full screen would hold that, though it is about to be answered.
    if answered.menu.is_some() && look(session).await.is_ok_and(|it| it.alternate) {
        return false;
    }
    let limit = Some((span.end - span.start) as usize);
    let page = call(session, ReadOutput { since: span.start, limit, ..<_>::default() }).await;
    let Some(page) = page.ok().filter(|it| !it.truncated && it.output.len() <= clip::BODY) else {
        return false;
    };
    (answered.output, answered.span) = (Some(page.output), Some(span));
    true
}

impl Step {
    fn read(mut given: JsonObject, number: usize) -> Result<Self> {
        let name = format!("step {number} of then");
        given.retain(|_, value| !value.is_null());
        let mut words = |name| match given.remove(name) {
            Some(Value::String(words)) if !words.trim().is_empty() => Ok(Some(words)),
            None => Ok(None),
            Some(_) => Err(()),
        };
        let guards = (words("when"), words("shows"));
        let is_command = given.contains_key("command");
        let (when, shows) = match guards {
            (Ok(when), Ok(shows)) if is_command || when.is_some() || shows.is_some() => {
                (when, shows)
            }
            _ => {
                return Err(Error::usage(
                    format!("{name} does not say which question it answers; nothing was done"),
                    "add when, with words of that question or screen",
                ));
            }
        };
        let each = match given.remove("each") {
            None | Some(Value::Bool(false)) => false,
            Some(Value::Bool(true)) if !is_command => true,
            Some(_) => {
                let message = format!("{name} has an each that does not fit; nothing was done");
                return Err(Error::usage(message, "each is true or false, and only for an input"));
            }
        };
        if given.contains_key("session") || given.contains_key("then") {
            let message = format!("{name} has a session or then of its own; nothing was done");
            return Err(Error::usage(message, "put all steps in one list, for one session"));
        }
        let timeout = given.get("timeout").and_then(|it| it.as_str()?.parse().ok()).map(Word);
        let action = match is_command {
            true => arguments::read::<Exec>(&name, given)?.action(),
            false => arguments::read::<Input>(&name, given)?.action(),
        };
        let action = action
            .map_err(|error| error.prefixed(format!("nothing was done, because in {name}: ")))?;
        Ok(Self { number, when, shows, each, is_command, timeout, action })
    }
}

/// What the steps before the last have printed.
#[derive(Default)]
struct Earlier {
    output: Option<String>,
    truncated: bool,
}

impl Earlier {
    fn take_from(&mut self, view: &mut View) {
        self.truncated |= view.truncated;
        if let Some(output) = view.output.take().filter(|output| !output.is_empty()) {
            let line_end = if output.ends_with('\n') { "" } else { "\n" };
            self.output.get_or_insert_default().extend([&*output, line_end]);
        }
    }

    fn put_before(self, mut view: View) -> View {
        let Some(mut output) = self.output else { return view };
        output += &view.output.unwrap_or_default();
        let room = clip::BODY.saturating_sub(view.screen.as_ref().map_or(0, String::len));
        let room = room.max(clip::BODY / 8);
        view.truncated |= self.truncated || output.len() > room;
        view.output =
            Some(clip::ends(output, room, r#"terminal_capture {format: "output"} has all"#));
        view
    }
}
