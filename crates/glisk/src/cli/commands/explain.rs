//! `glisk explain`

use glisk::{Error, Result, Rule};

use crate::cli::{Status, output};

#[derive(clap::Args)]
pub struct Args {
    /// The name in a message's square brackets, such as `undeclared`
    rule: Option<String>,
}

pub fn run(args: Args) -> Result<Status> {
    let text = match args.rule {
        Some(name) => format!("{name}\n\n{}\n", output::explanation(find_rule(&name)?)),
        None => glisk::rules().into_iter().map(|rule| format!("{:26}{}\n", rule.name, output::summary(rule))).collect(),
    };
    output::print(&text);
    Ok(Status::Success)
}

pub fn find_rule(name: &str) -> Result<&'static Rule> {
    let rule = glisk::rules().into_iter().find(|rule| rule.name == name);
    rule.ok_or_else(|| Error::Invalid(format!("there is no rule `{name}`; `glisk explain` lists them")))
}
