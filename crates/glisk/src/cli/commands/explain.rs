//! `glisk explain`

use glisk::lint::rules::LINTS;
use glisk::{Error, Result, Rule};

use crate::cli::{Status, output};

#[derive(clap::Args)]
pub struct Args {
    /// The name in a message's square brackets, such as `undeclared`
    rule: Option<String>,
    /// Prints every rule as a page of Markdown
    #[arg(long, conflicts_with = "rule")]
    markdown: bool,
}

pub fn run(args: Args) -> Result<Status> {
    let text = match args.rule {
        Some(name) => format!("{name}\n\n{}\n", output::explanation(find_rule(&name)?)),
        None if args.markdown => reference(),
        None => glisk::rules().into_iter().map(|rule| format!("{:26}{}\n", rule.name, output::summary(rule))).collect(),
    };
    output::print(&text);
    Ok(Status::Success)
}

/// The page `docs/rules.md`.
fn reference() -> String {
    let mut page =
        String::from("# Rules\n\n`glisk explain --markdown` writes this page from the rules' doc comments.\n");
    let lint = |rule: &Rule| LINTS.iter().find(|lint| lint.rule.name == rule.name);
    let sections = [
        ("Lints that are on by default", Some(true)),
        ("Lints that `--warn` turns on", Some(false)),
        ("Compiling, linking, host structs and running", None),
    ];
    for (title, by_default) in sections {
        page += &format!("\n## {title}\n");
        for rule in glisk::rules().into_iter().filter(|rule| lint(rule).map(|lint| lint.by_default) == by_default) {
            page += &format!("\n### {}\n\n{}\n", rule.name, output::explanation(rule));
        }
    }
    page
}

pub fn find_rule(name: &str) -> Result<&'static Rule> {
    let rule = glisk::rules().into_iter().find(|rule| rule.name == name);
    rule.ok_or_else(|| {
        let is_near = |rule: &&Rule| rule.name.starts_with(name) || strsim::osa_distance(rule.name, name) <= 2;
        let near = glisk::rules().into_iter().find(is_near).map(|rule| format!(" (did you mean `{}`?)", rule.name));
        Error::Invalid(format!("there is no rule `{name}`{}; `glisk explain` lists them", near.unwrap_or_default()))
    })
}
