//! The requests of one debugging session.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use glisk::debug::{Finding, is_wrapper};
use glisk::{Error, Result};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::breakpoints::{Breakpoint, value_at};
use super::recording::{Launch, NO_VALUE, Recording};
use super::timeline::Timeline;
use super::variables::{self, Handles};
use crate::cli::debugging::annotate;

/// The pixel is the only thread.
const THREAD: u32 = 1;

#[derive(Default)]
pub struct Session {
    /// To be sent after the response.
    pub events: Vec<Value>,
    /// 1 if the client counts lines from 0, and likewise for columns.
    shift: [u32; 2],
    shows_types: bool,
    debuggee: Option<Debuggee>,
}

struct Debuggee {
    launch: Launch,
    recording: Recording,
    timeline: Timeline,
    at: usize,
    /// By file, the stops of its breakpoints.
    breakpoints: BTreeMap<PathBuf, BTreeSet<usize>>,
    stops_at_findings: bool,
    handles: Handles,
}

fn parse<T: DeserializeOwned>(value: &Value) -> Result<T> {
    T::deserialize(value).map_err(|error| Error::Invalid(format!("in the request's arguments: {error}")))
}

fn event(name: &str, body: Value) -> Value {
    json!({ "type": "event", "event": name, "body": body })
}

fn say(text: impl std::fmt::Display) -> Value {
    event("output", json!({ "category": "console", "output": format!("{text}\n") }))
}

impl Session {
    pub fn handle(&mut self, command: &str, arguments: &Value) -> Result<Value> {
        match (command, &mut self.debuggee) {
            ("initialize", _) if arguments["pathFormat"] == "uri" => {
                return Err(Error::Invalid("glisk takes paths, not URIs, so `pathFormat` must be `path`".into()));
            }
            ("initialize", _) => {
                self.shows_types = arguments["supportsVariableType"] == true;
                self.shift = ["linesStartAt1", "columnsStartAt1"].map(|key| u32::from(arguments[key] == false));
                return Ok(capabilities());
            }
            ("launch", _) => self.launch(parse(arguments)?)?,
            ("disconnect" | "pause", _) => {}
            ("terminate", _) => self.events.push(event("terminated", json!({}))),
            (_, None) => return Err(Error::Invalid("nothing has been launched".into())),
            ("configurationDone", Some(debuggee)) => self.events.extend(debuggee.start()),
            ("next" | "stepIn" | "stepOut" | "continue" | "stepBack" | "reverseContinue", Some(debuggee)) => {
                self.events.extend(debuggee.advance(command));
                return Ok(json!({ "allThreadsContinued": true }));
            }
            (_, Some(debuggee)) => {
                let body = debuggee.answer(command, arguments, self.shift)?;
                return Ok(if self.shows_types { body } else { variables::without_types(body) });
            }
        }
        Ok(Value::Null)
    }

    /// Breakpoints are asked for only now, when there is a recording to place them in.
    fn launch(&mut self, launch: Launch) -> Result<()> {
        let recording = Recording::new(&launch).inspect_err(|error| self.events.push(say(error)))?;
        let timeline = Timeline::new(&recording);
        if timeline.stops.is_empty() {
            return Err(Error::Invalid(format!("the shader computes nothing at {}", recording.run.invocation)));
        }
        self.events.extend(recording.failure.iter().map(say));
        self.events.extend(recording.is_cut_short.then(|| say("The run is too long, so only its start was recorded.")));
        self.events.push(event("initialized", json!({})));
        let (breakpoints, handles) = Default::default();
        let stops_at_findings = true;
        self.debuggee = Some(Debuggee { launch, recording, timeline, at: 0, breakpoints, stops_at_findings, handles });
        Ok(())
    }
}

fn capabilities() -> Value {
    json!({
        "supportsConfigurationDoneRequest": true,
        "supportsConditionalBreakpoints": true,
        "supportsHitConditionalBreakpoints": true,
        "supportsStepBack": true,
        "supportsEvaluateForHovers": true,
        "supportsExceptionInfoRequest": true,
        "supportsTerminateRequest": true,
        "exceptionBreakpointFilters": [{ "filter": "sanitizer", "label": "Sanitizer findings", "default": true }],
    })
}

impl Debuggee {
    fn findings_at(&self, stop: usize) -> impl Iterator<Item = &Finding> {
        let findings = self.recording.findings.iter().filter(|_| self.stops_at_findings);
        findings.filter(move |finding| self.timeline.stop_of(finding.steps_before) == stop)
    }

    /// Why a move must end at a stop, whatever kind of move it is.
    fn obstacle(&self, stop: usize) -> Option<&'static str> {
        let breakpoint = || self.breakpoints.values().any(|stops| stops.contains(&stop)).then_some("breakpoint");
        self.findings_at(stop).next().map(|_| "exception").or_else(breakpoint)
    }

    fn start(&mut self) -> Vec<Value> {
        match self.obstacle(0).or(self.launch.stop_on_entry.then_some("entry")) {
            _ if self.launch.no_debug => self.finish(),
            Some(reason) => self.stop(0, reason),
            None => self.advance("continue"),
        }
    }

    fn advance(&mut self, command: &str) -> Vec<Value> {
        let (stops, at) = (&self.timeline.stops, self.at);
        let (depth, end) = (stops[at].calls.len(), stops.len() - 1);
        let arrives = |index: usize| {
            let (there, is_new_line) = (stops[index].calls.len(), stops[index].resumes.is_none());
            match command {
                "stepIn" => true,
                "next" | "stepBack" => there < depth && (is_new_line || index > at) || there == depth && is_new_line,
                "stepOut" => there < depth,
                _ => false,
            }
        };
        let halt = |index| self.obstacle(index).or(arrives(index).then_some("step")).map(|reason| (index, reason));
        let (index, reason) = match command {
            "stepBack" | "reverseContinue" => (0..at).rev().find_map(halt).unwrap_or((0, "entry")),
            _ if at == end => return self.finish(),
            // It rests at the end once, since leaving would take away the chance to step back.
            _ => (at + 1..end).find_map(halt).unwrap_or((end, "end")),
        };
        self.stop(index, reason)
    }

    fn stop(&mut self, index: usize, reason: &str) -> Vec<Value> {
        (self.at, self.handles) = (index, Handles::default());
        let mut body = json!({ "reason": reason, "threadId": THREAD, "allThreadsStopped": true });
        if let Some(finding) = self.findings_at(index).next() {
            body["text"] = json!(finding.diagnostic.message);
        }
        vec![event("stopped", body)]
    }

    fn finish(&self) -> Vec<Value> {
        let [.., (_, outputs)] = variables::scopes(&self.recording, self.recording.run.steps.len(), &[]);
        let status = u8::from(self.recording.failure.is_some() || !self.recording.findings.is_empty());
        let ending = [event("exited", json!({ "exitCode": status })), event("terminated", json!({}))];
        outputs.iter().map(|(name, value)| say(format!("{name} = {value}"))).chain(ending).collect()
    }

    fn answer(&mut self, command: &str, arguments: &Value, shift: [u32; 2]) -> Result<Value> {
        let stop = &self.timeline.stops[self.at];
        // A frame's number is one more than its depth.
        let depth = arguments["frameId"].as_u64().map_or(usize::MAX, |id| (id as usize).saturating_sub(1));
        let depth = depth.min(stop.calls.len());
        Ok(match command {
            "threads" => json!({ "threads": [{ "id": THREAD, "name": annotate::title(&self.recording.run) }] }),
            "setBreakpoints" => self.set_breakpoints(arguments, shift[0])?,
            "setExceptionBreakpoints" => {
                self.stops_at_findings = parse::<Vec<String>>(&arguments["filters"])?.contains(&"sanitizer".into());
                Value::Null
            }
            "stackTrace" => {
                let frames = self.frames(shift);
                let count = |key| arguments[key].as_u64().filter(|&count| count > 0).map(|count| count as usize);
                let wanted =
                    frames.iter().skip(count("startFrame").unwrap_or(0)).take(count("levels").unwrap_or(usize::MAX));
                json!({ "stackFrames": wanted.collect::<Vec<_>>(), "totalFrames": frames.len() })
            }
            "scopes" => {
                let scopes = variables::scopes(&self.recording, stop.step, &stop.calls[..depth]).into_iter();
                let scopes = scopes.filter(|(_, values)| !values.is_empty()).map(|(name, values)| {
                    json!({ "name": name, "variablesReference": self.handles.add(values), "expensive": false })
                });
                json!({ "scopes": scopes.collect::<Vec<_>>() })
            }
            "variables" => json!({ "variables": self.handles.expand(parse(&arguments["variablesReference"])?) }),
            "evaluate" => {
                let value = self.evaluate(parse::<String>(&arguments["expression"])?.trim(), depth)?;
                let parts = self.handles.add(value.parts());
                json!({ "result": value.to_string(), "type": value.type_name(), "variablesReference": parts })
            }
            "exceptionInfo" => self.exception()?,
            _ => return Err(Error::Invalid(format!("glisk does not answer `{command}`"))),
        })
    }

    fn set_breakpoints(&mut self, arguments: &Value, shift: u32) -> Result<Value> {
        let path: PathBuf = parse(&arguments["source"]["path"])?;
        let (mut stops, mut answers) = (BTreeSet::new(), Vec::new());
        for mut breakpoint in parse::<Option<Vec<Breakpoint>>>(&arguments["breakpoints"])?.unwrap_or_default() {
            breakpoint.line = breakpoint.line.saturating_add(shift);
            answers.push(match breakpoint.resolve(&path, &self.recording, &self.timeline) {
                Ok((line, hits)) => {
                    stops.extend(hits);
                    json!({ "verified": true, "line": line - shift })
                }
                Err(error) => json!({ "verified": false, "message": error.to_string() }),
            });
        }
        self.breakpoints.insert(path, stops);
        Ok(json!({ "breakpoints": answers }))
    }

    /// The user's own functions, the innermost first.
    fn frames(&self, shift: [u32; 2]) -> Vec<Value> {
        let (sources, calls) = (self.recording.sources(), &self.timeline.stops[self.at].calls);
        let is_own = |&depth: &usize| {
            calls.get(depth).is_none_or(|call| sources.location(call.span).is_some_and(|at| !is_wrapper(at.path)))
        };
        let frame = |depth: usize| {
            let (file, line) = self.timeline.stops[self.timeline.line_start(self.at, depth)].line;
            let path = std::path::absolute(&sources.file(file).name).unwrap_or_default();
            let source =
                json!({ "name": path.file_name().map(|it| it.to_string_lossy()), "path": path.to_string_lossy() });
            let name = calls[..depth].last().map_or("main", |call| &call.function);
            json!({ "id": depth + 1, "name": name, "source": source, "line": line - shift[0], "column": 1 - shift[1] })
        };
        (0..=calls.len()).rev().filter(is_own).map(frame).collect()
    }

    /// A variable is read from the recording. Anything else is compiled into the shader, which then runs again.
    fn evaluate(&self, expression: &str, depth: usize) -> Result<glisk::debug::Value> {
        let stop = &self.timeline.stops[self.at];
        let mut known =
            variables::scopes(&self.recording, stop.step, &stop.calls[..depth]).into_iter().flat_map(|it| it.1);
        if let Some((_, value)) = known.find(|(name, _)| name == expression) {
            return Ok(value);
        }
        let (start, no_value) = (self.timeline.line_start(self.at, depth), || Error::Invalid(NO_VALUE.into()));
        let statement = self.timeline.statements.get(&self.timeline.stops[start].line).ok_or_else(no_value)?;
        value_at(&self.recording.evaluate(expression, statement)?, &self.timeline, start).cloned().ok_or_else(no_value)
    }

    fn exception(&self) -> Result<Value> {
        let describe = |Finding { diagnostic, operands, .. }: &Finding| {
            let code = self.recording.sources().text(diagnostic.span);
            let lines = [&format!("{code}: {}", diagnostic.message), operands].map(String::clone);
            lines.into_iter().chain(diagnostic.help.clone()).filter(|it| !it.is_empty()).collect::<Vec<_>>().join("\n")
        };
        let first =
            self.findings_at(self.at).next().ok_or_else(|| Error::Invalid("there is no finding here".into()))?;
        let description = self.findings_at(self.at).map(describe).collect::<Vec<_>>().join("\n\n");
        Ok(json!({ "exceptionId": first.diagnostic.rule.name, "description": description, "breakMode": "always" }))
    }
}
