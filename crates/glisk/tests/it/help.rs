//! What the command line says about itself.

use crate::support::Folder;

#[test]
fn the_examples_in_help_are_well_formed() {
    let folder = Folder::with(&[]);
    for command in ["check", "compile", "render", "bench", "debug", "run", "test", "explain", "completions"] {
        let help = folder.succeed(&format!("{command} --help"));
        let examples = Vec::from_iter(help.lines().filter_map(|line| line.strip_prefix("  glisk ")));
        assert!(!examples.is_empty(), "{help}");
        for example in examples {
            let outcome = folder.run(example.split(" > ").next().unwrap());
            assert!(outcome.status == 0 || outcome.stderr.contains("(os error"), "{example}: {}", outcome.stderr);
        }
    }
}

#[test]
fn completions_know_the_flags_of_each_command() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = Folder::with(&[]).succeed(&format!("completions {shell}"));
        assert!(script.contains("sanitize") && script.contains("no-link"), "{shell}");
    }
}

#[test]
fn a_misspelled_rule_gets_a_suggestion() {
    Folder::with(&[]).fail("explain sqrt-domian", 2, "did you mean `sqrt-domain`?");
}
