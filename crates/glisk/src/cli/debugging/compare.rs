//! `--against`: the first value at which two runs differ.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use glisk::debug::{Event, Run, Step};
use glisk::syntax::Sources;

use super::annotate::{label, own_steps};

/// A run with the text that its spans refer to.
pub type Side<'a> = (&'a Run, &'a Sources);

/// Two shaders need not have the same lines, so steps are paired by function, name and count. Gives the first step of
/// `ours` whose partner has another value, with that partner and how often the step ran before.
pub fn first_difference<'a>(ours: Side<'a>, theirs: Side<'a>) -> Option<(&'a Step, &'a Step, usize)> {
    let key = |step: &Step, sources| -> (Option<Arc<str>>, String) {
        match step.event {
            // An output is the result, whatever each shader calls it.
            Event::Output(_) => (None, String::new()),
            _ => (step.calls.last().map(|call| call.function.clone()), label(step, sources)),
        }
    };
    let mut partners: HashMap<_, VecDeque<&Step>> = HashMap::new();
    own_steps(theirs.0, theirs.1).for_each(|step| partners.entry(key(step, theirs.1)).or_default().push_back(step));
    let mut times = HashMap::new();
    own_steps(ours.0, ours.1).find_map(|step| {
        let before = *times.entry(step.span).and_modify(|before| *before += 1).or_insert(0);
        let partner = partners.get_mut(&key(step, ours.1))?.pop_front()?;
        (!step.value.is_same_as(&partner.value)).then_some((step, partner, before))
    })
}

pub fn human(ours: Side, theirs: Side) -> Option<String> {
    let (step, partner, before) = first_difference(ours, theirs)?;
    let show = |step: &Step, sources: &Sources| {
        let place = sources.location(step.span).map_or(String::new(), |at| format!("{}:{}: ", at.path, at.line));
        format!("{place}{} = {}", label(step, sources), step.value).replace(char::is_control, " ")
    };
    let when = if before == 0 { String::new() } else { format!(", after {before} equal ones there") };
    Some(format!(
        "the first value that differs{when}:\n     here  {}\n  against  {}\n",
        show(step, ours.1),
        show(partner, theirs.1)
    ))
}
