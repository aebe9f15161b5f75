//! Which rules count: by default, by settings, and by comments in the shader.

use glisk_syntax::{Diagnostic, File, Rule, Severity, Sources};
use memchr::memmem;
use rustc_hash::FxHashMap;

use crate::rules::{LINTS, Lint};
use crate::words::{Piece, pieces};

/// What becomes of a rule's warnings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// They are dropped.
    Allow,
    /// They are reported.
    Warn,
    /// They are reported as errors.
    Deny,
}

/// Levels for rules by name, of which a later one wins. The name `all` stands for every rule, and `warnings` for those
/// that are reported so far.
#[derive(Clone, Debug, Default)]
pub struct Levels(pub Vec<(String, Level)>);

impl Levels {
    /// The names that stand for several rules.
    pub const GROUPS: [&str; 2] = ["all", "warnings"];

    /// Sets the level of a rule or a group.
    pub fn set(&mut self, name: impl Into<String>, level: Level) {
        self.0.push((name.into(), level));
    }

    /// Whether the last setting that names `rule` itself allows it.
    pub fn allows(&self, rule: &Rule) -> bool {
        self.0.iter().rfind(|(name, _)| name == rule.name).is_some_and(|&(_, level)| level == Level::Allow)
    }

    /// The names that some setting allows.
    pub fn allowed(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter(|&&(_, level)| level == Level::Allow).map(|(name, _)| name.as_str())
    }

    fn over(&self, rule: &Rule, start: Level) -> Level {
        self.0.iter().fold(start, |level, (name, given)| match name.as_str() {
            "warnings" if level != Level::Allow => *given,
            name if name == rule.name || name == "all" => *given,
            _ => level,
        })
    }
}

/// The levels that hold at each place of some sources.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    settings: Levels,
    /// What comments say, by the index of the file and the line. Line 0 is the whole file.
    comments: FxHashMap<(usize, u32), Levels>,
    /// Comments that are meant for glisk but make no sense.
    pub mistakes: Vec<Diagnostic>,
}

/// What starts a comment for glisk.
const MARKER: &str = "glisk:";

glisk_syntax::rules! {
    /// A comment that starts with `glisk:` is not `allow(RULE)`, `warn(RULE)` or `deny(RULE)`, with or without `-file`
    /// before the bracket, or it names no rule. It has no effect.
    INVALID_COMMENT = "invalid-comment";
}

impl Policy {
    /// The rules that reading comments can report.
    pub const RULES: &[&Rule] = ALL;

    /// Lays the comments of all `sources` over `settings`. `is_rule` says which names exist.
    pub fn new(settings: Levels, sources: &Sources, is_rule: impl Fn(&str) -> bool) -> Policy {
        let mut policy = Policy { settings, ..Policy::default() };
        for (index, file) in sources.files().iter().enumerate() {
            if memmem::find(file.text.as_bytes(), MARKER.as_bytes()).is_some() {
                policy.read_comments(index, file, &is_rule);
            }
        }
        policy
    }

    fn read_comments(&mut self, index: usize, file: &File, is_rule: &impl Fn(&str) -> bool) {
        let (mut code_line, mut waiting) = (0, Levels::default());
        for (piece, range) in pieces(&file.text) {
            let line = file.line_of(range.start);
            if piece != Piece::Comment {
                code_line = line;
                if !waiting.0.is_empty() {
                    self.comments.entry((index, line)).or_default().0.append(&mut waiting.0);
                }
                continue;
            }
            let Some(text) = file.text[range.clone()].trim_start_matches(['/', '*', ' ', '\t']).strip_prefix(MARKER)
            else {
                continue;
            };
            match parse(text, is_rule) {
                Ok((levels, true)) => self.comments.entry((index, 0)).or_default().0.extend(levels),
                Ok((levels, _)) if line == code_line => {
                    self.comments.entry((index, line)).or_default().0.extend(levels)
                }
                Ok((levels, _)) => waiting.0.extend(levels),
                Err(message) => self.mistakes.push(Diagnostic::warning(&INVALID_COMMENT, file.span(range), message)),
            }
        }
    }

    /// Whether there is a place where `lint` is not allowed.
    pub(crate) fn may_report(&self, lint: &Lint) -> bool {
        let level = self.settings.over(lint.rule, if lint.by_default { Level::Warn } else { Level::Allow });
        level != Level::Allow || self.comments.values().any(|levels| levels.over(lint.rule, level) != Level::Allow)
    }

    /// Drops the warnings that are allowed, and turns those that are denied into errors.
    pub fn apply(&self, sources: &Sources, diagnostics: &mut Vec<Diagnostic>) {
        diagnostics.retain_mut(|diagnostic| {
            let level = if diagnostic.is_error() { Level::Deny } else { self.level(sources, diagnostic) };
            diagnostic.severity = if level == Level::Deny { Severity::Error } else { Severity::Warning };
            level != Level::Allow
        });
    }

    fn level(&self, sources: &Sources, diagnostic: &Diagnostic) -> Level {
        let rule = diagnostic.rule;
        let is_advice = LINTS.iter().any(|lint| !lint.by_default && lint.rule.name == rule.name);
        let level = self.settings.over(rule, if is_advice { Level::Allow } else { Level::Warn });
        // A comment counts where a macro is used, and where it is defined.
        let spans = sources.expansions(diagnostic.span).map(|step| step.spelling).chain([diagnostic.span]);
        let places =
            spans.filter(|_| !self.comments.is_empty()).filter_map(|span| sources.range(span)).flat_map(|at| {
                let file = sources.file(at.file);
                let index = sources.files().element_offset(file).unwrap_or_default();
                [(index, 0), (index, file.line_of(at.range.start))]
            });
        places.filter_map(|place| self.comments.get(&place)).fold(level, |level, levels| levels.over(rule, level))
    }
}

/// Reads `allow(a, b)` and its kin. Gives the levels, and whether they are for the whole file.
fn parse(text: &str, is_rule: &impl Fn(&str) -> bool) -> Result<(Vec<(String, Level)>, bool), String> {
    let malformed = || format!("expected `{MARKER} allow(RULE)`, `warn(RULE)` or `deny(RULE)`");
    let (verb, names) = text.split_once(')').and_then(|(call, _)| call.split_once('(')).ok_or_else(malformed)?;
    let level = match verb.trim().trim_end_matches("-file") {
        "allow" => Level::Allow,
        "warn" => Level::Warn,
        "deny" => Level::Deny,
        _ => return Err(malformed()),
    };
    let each = names.split(',').map(str::trim).map(|name| match is_rule(name) || Levels::GROUPS.contains(&name) {
        true => Ok((name.into(), level)),
        false => Err(format!("there is no rule `{name}`")),
    });
    Ok((each.collect::<Result<_, _>>()?, verb.trim().ends_with("-file")))
}
