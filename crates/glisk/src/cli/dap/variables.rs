//! The variables at a stop, and the numbers by which the client asks for their parts.

use std::collections::HashSet;

use glisk::debug::{Call, Event, Value};
use glisk::sema::Storage;
use serde_json::json;

use super::recording::Recording;

type Named = Vec<(String, Value)>;

/// What the client may expand. The numbers are good until the next move.
#[derive(Default)]
pub struct Handles(Vec<Named>);

impl Handles {
    /// 0 stands for nothing to expand.
    pub fn add(&mut self, values: Named) -> usize {
        if values.is_empty() {
            return 0;
        }
        self.0.push(values);
        self.0.len()
    }

    pub fn expand(&mut self, handle: usize) -> Vec<serde_json::Value> {
        let values = self.0.get(handle.wrapping_sub(1)).cloned().unwrap_or_default();
        let describe = |(name, value): (String, Value)| {
            let parts = self.add(value.parts());
            json!({ "name": name, "value": value.to_string(), "type": value.type_name(), "variablesReference": parts })
        };
        values.into_iter().map(describe).collect()
    }
}

/// The body of a response, for a client that has not said that it shows the types of values.
pub fn without_types(mut body: serde_json::Value) -> serde_json::Value {
    let forget = |value: &mut serde_json::Value| _ = value.as_object_mut().map(|fields| fields.remove("type"));
    body.get_mut("variables").and_then(|all| all.as_array_mut()).into_iter().flatten().for_each(forget);
    forget(&mut body);
    body
}

/// The locals, the globals and the outputs after `done` steps, as the function that `calls` leads to sees them.
pub fn scopes(recording: &Recording, done: usize, calls: &[Call]) -> [(&'static str, Named); 3] {
    let (run, variables) = (&recording.run, recording.module().variables.items());
    let steps = &run.steps[..done];
    let is_global = |storage| !matches!(storage, Storage::Local | Storage::Parameter(_));
    let globals: HashSet<&str> = variables.iter().filter(|it| is_global(it.storage)).map(|it| &*it.name).collect();
    let seen = |at: Option<usize>, global: bool| -> Named {
        let all = at.map(|at| run.variables(at, calls.len())).unwrap_or_default().into_iter();
        all.filter(|(name, _)| globals.contains(&**name) == global).map(|(name, it)| (name.to_string(), it)).collect()
    };
    // At the very end, the entry point may already have returned to glisk's own `main`.
    let searched = if done == run.steps.len() { 0 } else { done.saturating_sub(1) };
    let last_inside = (searched..done).rfind(|&at| steps[at].calls.starts_with(calls));
    let outputs = steps.iter().filter_map(|step| match &step.event {
        Event::Output(name) => Some((name.to_string(), step.value.clone())),
        _ => None,
    });
    [("Locals", seen(last_inside, false)), ("Globals", seen(done.checked_sub(1), true)), ("Outputs", outputs.collect())]
}
