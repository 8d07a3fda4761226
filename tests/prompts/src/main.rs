//! Usage: `ask LIBRARY QUESTION...`
//!
//! Asks each question with a real prompt library, and adds each answer to the file `got`.

use std::io::Write;

type Answer = Result<String, Box<dyn std::error::Error>>;

const DELETE: &str = "Delete existing files?";
const LOW: &str = "Use a port above 1023";

fn check_port(port: &str) -> Result<(), &'static str> {
    port.parse::<u16>().is_ok_and(|port| port > 1023).then_some(()).ok_or(LOW)
}

fn menu(question: &str) -> (&'static str, Vec<String>) {
    match question {
        "menu" | "ticks" => {
            ("Fruit", ["Apple", "Banana split", "Banana", "Cherry"].map(Into::into).into())
        }
        _ => ("Town", (1..=40).map(|number| format!("Town {number}")).collect()),
    }
}

fn is_ticked(item: &str) -> bool {
    ["Banana split", "Town 38"].contains(&item)
}

fn with_dialoguer(question: &str) -> Answer {
    use dialoguer::{Confirm, Input, MultiSelect, Password, Select};

    let input = |label| Input::<String>::new().with_prompt(label);
    Ok(match question {
        "text" => input("Your name").interact_text()?,
        "filled" => input("Folder").with_initial_text("my-app").interact_text()?,
        "port" => input("Port").validate_with(|port: &String| check_port(port)).interact_text()?,
        "password" => Password::new().with_prompt("Password").interact()?,
        "confirm" => Confirm::new().with_prompt(DELETE).default(true).interact()?.to_string(),
        "ticks" | "many" => {
            let (label, items) = menu(question);
            let boxes = items.iter().map(|item| (item, is_ticked(item)));
            let ticked = MultiSelect::new().with_prompt(label).items_checked(boxes).interact()?;
            Vec::from_iter(ticked.into_iter().map(|at| &*items[at])).join(",")
        }
        _ => {
            let (label, mut items) = menu(question);
            items.remove(Select::new().with_prompt(label).items(&items).default(0).interact()?)
        }
    })
}

fn with_inquire(question: &str) -> Answer {
    use inquire::validator::Validation;
    use inquire::{Confirm, MultiSelect, Password, Select, Text};

    let validate = |port: &str| {
        Ok(check_port(port)
            .map_or_else(|why| Validation::Invalid(why.into()), |()| Validation::Valid))
    };
    Ok(match question {
        "text" => Text::new("Your name").prompt()?,
        "filled" => Text::new("Folder").with_initial_value("my-app").prompt()?,
        "port" => Text::new("Port").with_validator(validate).prompt()?,
        "password" => Password::new("Password").without_confirmation().prompt()?,
        "confirm" => Confirm::new(DELETE).with_default(true).prompt()?.to_string(),
        "ticks" | "many" => {
            let (label, items) = menu(question);
            let ticked = Vec::from_iter(items.iter().position(|item| is_ticked(item)));
            MultiSelect::new(label, items).with_default(&ticked).prompt()?.join(",")
        }
        _ => {
            let (label, items) = menu(question);
            Select::new(label, items).prompt()?
        }
    })
}

fn with_cliclack(question: &str) -> Answer {
    use cliclack::{confirm, input, multiselect, password, select};

    Ok(match question {
        "text" => input("Your name").placeholder("Nobody").interact()?,
        "filled" => input("Folder").default_input("my-app").interact()?,
        "port" => input("Port").validate(|port: &String| check_port(port)).interact()?,
        "password" => password("Password").interact()?,
        "confirm" => confirm(DELETE).initial_value(true).interact()?.to_string(),
        "ticks" | "many" => {
            let (label, items) = menu(question);
            let ticked = items.iter().filter(|item| is_ticked(item)).cloned().collect();
            let items: Vec<_> = items.iter().map(|item| (item.clone(), item, "")).collect();
            multiselect(label)
                .items(&items)
                .initial_values(ticked)
                .max_rows(7)
                .interact()?
                .join(",")
        }
        _ => {
            let (label, items) = menu(question);
            let items: Vec<_> = items.iter().map(|item| (item.clone(), item, "")).collect();
            select(label).items(&items).max_rows(7).interact()?
        }
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut words = std::env::args().skip(1);
    let ask = match words.next().as_deref() {
        Some("dialoguer") => with_dialoguer,
        Some("inquire") => with_inquire,
        Some("cliclack") => with_cliclack,
        _ => return Err("name dialoguer, inquire or cliclack".into()),
    };
    for question in words {
        let answer = ask(&question)?;
        writeln!(std::fs::File::options().create(true).append(true).open("got")?, "{answer}")?;
    }
    Ok(())
}
