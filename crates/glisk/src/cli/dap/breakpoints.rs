//! The stops that a breakpoint stands for.

use std::path::Path;

use glisk::debug::Value;
use glisk::sema::StmtKind;
use glisk::{Error, Result};
use serde::Deserialize;

use super::recording::Recording;
use super::timeline::{Line, Timeline};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Breakpoint {
    pub line: u32,
    condition: Option<String>,
    hit_condition: Option<String>,
}

impl Breakpoint {
    /// The line that it lands on, which is the next that computes something, and the stops there.
    pub fn resolve(&self, path: &Path, recording: &Recording, timeline: &Timeline) -> Result<(u32, Vec<usize>)> {
        let real = path.canonicalize().ok();
        let is_there = |(file, line): Line| {
            line >= self.line && Path::new(&recording.sources().file(file).name).canonicalize().ok() == real
        };
        let line = timeline.statements.keys().copied().find(|&line| real.is_some() && is_there(line));
        let line =
            line.ok_or_else(|| Error::Invalid("the fragment shader has no code on or after this line".into()))?;
        let all = timeline.stops.iter().enumerate();
        let mut hits: Vec<usize> =
            all.filter(|(_, it)| it.line == line && it.resumes.is_none()).map(|it| it.0).collect();
        if let Some(condition) = self.condition.as_deref().filter(|text| !text.trim().is_empty()) {
            let values = recording.evaluate(&format!("true && ({condition})"), &timeline.statements[&line])?;
            hits.retain(|&stop| value_at(&values, timeline, stop).is_some_and(|value| value.scalars()[0].bits != 0));
        }
        if let Some(count) = self.hit_condition.as_deref().map(str::trim).filter(|text| !text.is_empty()) {
            let index = count.parse::<usize>().ok().and_then(|count| count.checked_sub(1));
            let index = index.ok_or_else(|| Error::Invalid("a hit count is a number from 1".into()))?;
            hits = hits.get(index).copied().into_iter().collect();
        }
        Ok((line.1, hits))
    }
}

/// Which of the values from [`Recording::evaluate`] belongs to the stop at which a line begins.
pub fn value_at<'v>(values: &'v [(usize, Value)], timeline: &Timeline, stop: usize) -> Option<&'v Value> {
    let (here, later) = timeline.stops[stop..].split_first()?;
    let is_loop = match timeline.statements.get(&here.line)?.kind {
        StmtKind::Block(_) => return values.last().map(|(_, value)| value),
        kind => matches!(kind, StmtKind::Loop { .. }),
    };
    let next = later.iter().find(|next| next.resumes.is_none() && next.calls.len() <= here.calls.len());
    // A loop's body begins only after the steps of its header.
    let last = if is_loop { next?.step } else { here.step };
    let first = here.step + usize::from(is_loop);
    let (step, value) = values.get(values.partition_point(|(step, _)| *step < first))?;
    (*step <= last).then_some(value)
}
