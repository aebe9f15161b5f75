//! Showing a run: as source with the values beside it, or as JSON.

use std::collections::BTreeMap;

use glisk::Stage;
use glisk::debug::{Event, Run, Step, is_wrapper};
use glisk::syntax::{FileId, Sources};
use serde_json::json;

/// A value that was computed more often than this is shown only at its first, second and last time.
const MAX_LISTED: usize = 4;

/// What a step computes, as the source calls it.
pub fn label(step: &Step, sources: &Sources) -> String {
    match &step.event {
        Event::Output(name) => name.trim_start_matches("glisk_").into(),
        Event::Return => "return".into(),
        Event::Discard => "discard".into(),
        Event::Assign { variable, .. } if sources.expansions(step.span).next().is_some() => variable.to_string(),
        _ => sources.text(step.span).split_whitespace().collect::<Vec<_>>().join(" "),
    }
}

/// The steps in the user's own files, and the outputs.
pub fn own_steps<'r>(run: &'r Run, sources: &Sources) -> impl Iterator<Item = &'r Step> {
    let is_own = |span| sources.location(span).is_some_and(|at| !is_wrapper(at.path));
    run.steps.iter().filter(move |step| matches!(step.event, Event::Output(_)) || is_own(step.span))
}

pub fn title(run: &Run) -> String {
    match run.invocation.stage {
        Stage::Fragment => format!("{}, primitive {}", run.invocation, run.invocation.id[2]),
        _ => run.invocation.to_string(),
    }
}

/// By file name and line: the file, and for each place on the line, the steps that it took.
pub type Lines<'a> = BTreeMap<(&'a str, u32), (FileId, Vec<Vec<&'a Step>>)>;

/// The steps other than outputs, by where they are.
pub fn by_line<'a>(run: &'a Run, sources: &'a Sources) -> Lines<'a> {
    let mut lines = Lines::new();
    for step in own_steps(run, sources).filter(|step| !matches!(step.event, Event::Output(_))) {
        let Some(at) = sources.range(step.span) else { continue };
        let file = sources.file(at.file);
        let (_, places) = lines.entry((&file.name, file.line_of(at.range.start))).or_insert((at.file, Vec::new()));
        match places.iter_mut().find(|steps| steps[0].span == step.span) {
            Some(steps) => steps.push(step),
            None => places.push(vec![step]),
        }
    }
    lines
}

/// Each line that ran, in the order of the source, and under it what it computed.
pub fn human(run: &Run, sources: &Sources) -> String {
    let outputs = run.steps.iter().filter(|step| matches!(step.event, Event::Output(_)));
    let (mut text, mut last_file) = (format!("{}\n", title(run)), None);
    for ((name, line), (file, places)) in by_line(run, sources) {
        if last_file.replace(name) != Some(name) {
            text += &format!("  --> {name}\n");
        }
        let (file, range) = (sources.file(file), sources.file(file).line_range(line));
        let code = file.text[range.clone()].trim_end().replace('\t', "    ");
        let indent = " ".repeat(code.len() - code.trim_start().len());
        text += &format!("{:5} | {code}\n", file.declared_line_of(range.start));
        text.extend(places.iter().map(|steps| format!("      | {indent}  > {}\n", folded(steps, sources))));
    }
    text.extend(outputs.map(|step| format!("  out {} = {}\n", label(step, sources), step.value)));
    // Source text can hold anything, and must not steer the terminal.
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}

/// All the times that one place ran.
pub fn folded(steps: &[&Step], sources: &Sources) -> String {
    let (first, name, times) = (steps[0], label(steps[0], sources), steps.len());
    let holds = steps.iter().filter(|step| step.value.scalars().first().is_some_and(|scalar| scalar.bits != 0)).count();
    let values = |steps: &[&Step]| steps.iter().map(|step| step.value.to_string()).collect::<Vec<_>>().join(", then ");
    match first.event {
        Event::Discard => name,
        Event::Loop | Event::Branch if times > 1 && first.value.type_name() == "bool" => {
            format!("{name}: true {holds} of {times} times")
        }
        Event::Loop | Event::Branch => format!("{name}: {}", values(&steps[..times.min(MAX_LISTED)])),
        _ if steps.iter().all(|step| step.value.is_same_as(&first.value)) => {
            format!("{name} = {}{}", first.value, if times == 1 { String::new() } else { format!(" ({times} times)") })
        }
        _ if times <= MAX_LISTED => format!("{name} = {}", values(steps)),
        _ => format!("{name} = {}, ... last {} ({times} times)", values(&steps[..2]), steps[times - 1].value),
    }
}

/// One step as an object.
pub fn json(run: &Run, step: &Step, sources: &Sources) -> serde_json::Value {
    let place = |span| sources.location(span).map_or(("", 0, 0), |at| (at.path, at.line, at.column));
    let event = match step.event {
        Event::Assign { .. } => "assign",
        Event::Branch => "branch",
        Event::Loop => "loop",
        Event::Return => "return",
        Event::Evaluate => "evaluate",
        Event::Discard => "discard",
        Event::Output(_) => "output",
    };
    let calls = step
        .calls
        .iter()
        .map(|call| json!({ "function": &*call.function, "path": place(call.span).0, "line": place(call.span).1 }));
    let (path, line, column) = place(step.span);
    json!({
        "invocation": run.invocation.id, "event": event, "path": path, "line": line, "column": column,
        "name": label(step, sources), "type": step.value.type_name(), "value": step.value.to_string(),
        "scalars": step.value.scalars().iter().map(|scalar| scalar.number()).collect::<Vec<_>>(),
        "calls": calls.collect::<Vec<_>>(),
    })
}
