//! Traces and messages, as the page shows them.

use std::collections::BTreeMap;
use std::sync::Arc;

use glisk::debug::{Event, Invocation, Run, Scope, Step, Tracer};
use glisk::syntax::Sources;
use glisk::{Clock, Device, Message, Result, Scene, Stage};
use serde_json::{Value, json};

use crate::cli::debugging::annotate;

pub fn message(message: &Message) -> Value {
    json!({
        "severity": message.severity(),
        "text": message.diagnostic.message,
        "place": format!("{}:{}", message.path, message.line),
        "detail": message.with_source(false),
    })
}

/// Draws the last pass again, and gives its source with what the run that shows at the pixel computed on each line.
pub fn pixel(scene: &mut Scene, device: &mut Device, clock: Clock, [x, y]: [u32; 2]) -> Result<Value> {
    // A picture that later frames read must stay whole.
    let scope = if scene.has_feedback() { Scope::Everything } else { Scope::OnlyTraced };
    let tracer = Arc::new(Tracer::new(Invocation { stage: Stage::Fragment, id: [x, y, 0] }, scope));
    scene.probe_last_pass(device, clock, tracer.clone())?;
    let (mut trace, last) = (tracer.take(), scene.passes().next_back());
    let Some((run, pass)) = trace.take_shown().zip(last) else { return Ok(json!({ "outputs": [], "files": [] })) };
    let sources = &pass.program.warnings().sources;
    let is_result = |step: &&Step| matches!(step.event, Event::Output(_) | Event::Discard);
    let outputs: Vec<_> = run.steps.iter().filter(is_result).map(|step| value(&[step], sources)).collect();
    Ok(json!({ "outputs": outputs, "files": files(&run, sources), "isCutShort": trace.is_cut_short }))
}

fn files(run: &Run, sources: &Sources) -> Vec<Value> {
    let mut files: BTreeMap<_, BTreeMap<u32, Vec<Value>>> = BTreeMap::new();
    for ((_, line), (file, places)) in annotate::by_line(run, sources) {
        files.entry(file).or_default().insert(line, places.iter().map(|steps| value(steps, sources)).collect());
    }
    let files = files.into_iter().map(|(file, values)| (sources.file(file), values));
    files.map(|(file, values)| json!({ "name": file.name, "text": &*file.text, "values": values })).collect()
}

/// All the times that one place ran, with the last value as a colour if it could be one.
fn value(steps: &[&Step], sources: &Sources) -> Value {
    let last = &steps[steps.len() - 1].value;
    let numbers: Vec<f64> = last.scalars().iter().map(|scalar| scalar.number()).collect();
    let is_color = ["vec3", "vec4"].contains(&&*last.type_name()) && numbers.iter().all(|it| (0.0..=1.0).contains(it));
    json!({
        "text": annotate::folded(steps, sources),
        "color": is_color.then(|| &numbers[..3]),
        "isFinite": steps.iter().flat_map(|step| step.value.scalars()).all(|scalar| scalar.number().is_finite()),
    })
}
