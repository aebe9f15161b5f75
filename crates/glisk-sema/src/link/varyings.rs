//! Matches a stage's inputs with the outputs of the stage before (OpenGL 4.6, Shader Interface Matching).

use glisk_syntax::{Diagnostic, Severity, Span, Stage};
use rustc_hash::FxHashMap;

use super::Linker;
use super::compare::{self, Difference};
use crate::{Member, Module, Storage, Variable, VariableId, Varying, limits, rules, suggest};

/// The inputs or the outputs that the user declared.
pub fn declared(module: &Module, storage: Storage) -> impl Iterator<Item = (VariableId, &Variable)> + Clone {
    module
        .variables
        .iter()
        .filter(move |(_, variable)| variable.storage == storage && !variable.name.starts_with("gl_"))
}

/// An explicit location and component.
fn place(variable: &Variable) -> Option<(u32, u32)> {
    let layout = &variable.qualifiers.layout;
    Some((layout.location?, layout.component.unwrap_or(0)))
}

impl Linker {
    pub(super) fn match_varyings(&mut self, before: Option<&Module>, module: &Module) -> Vec<Varying> {
        if module.stage == Stage::Vertex {
            return Vec::new();
        }
        let inputs = declared(module, Storage::Input);
        for patch in [false, true] {
            let used =
                inputs.clone().map(|(_, input)| input).filter(|input| input.read && input.qualifiers.patch == patch);
            let components =
                used.clone().fold(0u32, |sum, input| sum.saturating_add(self.types.words(self.vertex_type(input))));
            self.check_limit(
                module.stage,
                "input components",
                components,
                4 * limits::VARYINGS,
                used.last().map_or(Span::NONE, |input| input.span),
            );
        }
        let Some(before) = before else { return inputs.map(|(input, _)| Varying { input, output: None }).collect() };
        let outputs = declared(before, Storage::Output);
        let key = |variable| (self.interface_name(variable), self.types.as_block(variable.ty).is_some());
        let by_name: FxHashMap<_, _> = outputs.clone().map(|(id, output)| (key(output), id)).collect();
        let by_place: FxHashMap<_, _> = outputs.filter_map(|(id, output)| Some((place(output)?, id))).collect();
        let varyings: Vec<_> = inputs
            .map(|(input, variable)| {
                let named = by_name.get(&key(variable));
                let output = place(variable).map_or(named, |place| by_place.get(&place));
                Varying { input, output: output.copied() }
            })
            .collect();
        for varying in &varyings {
            match varying.output {
                Some(output) => self.check_match(before, &before[output], module, &module[varying.input]),
                None if module[varying.input].read => self.unmatched(before, module, &module[varying.input]),
                None => {}
            }
        }
        varyings
    }

    fn check_match(&mut self, before: &Module, output: &Variable, module: &Module, input: &Variable) {
        let version = std::cmp::max_by_key(before.version, module.version, |version| version.number);
        let spans = [output.span, input.span];
        let members = |a: &Member, b: &Member| {
            let (a, b) = (&a.qualifiers, &b.qualifiers);
            let placed = |layout: &crate::LayoutQualifiers| layout.location.map(|_| layout.component.unwrap_or(0));
            compare::number("location", a.layout.location, b.layout.location)
                .or_else(|| compare::number("component", placed(&a.layout), placed(&b.layout)))
                .or_else(|| compare::varying(version, a, b))
        };
        let types = [output, input].map(|variable| self.vertex_type(variable));
        let difference = match types.map(|ty| self.types.as_struct(ty)) {
            [Some(a), Some(b)] if place(input).is_some() => self.compare_members(a, b, &members),
            _ => self.compare_types(types, spans, &members),
        };
        let difference = difference.or_else(|| {
            Some(Difference::new(spans, compare::varying(version, &output.qualifiers, &input.qualifiers)?))
        });
        if let Some(difference) = difference {
            self.mismatch(&self.interface_name(input), difference, &format!("the {} shader", before.stage));
        } else if output.qualifiers.layout.stream.is_some_and(|stream| stream != 0) {
            self.error(&rules::LINK_MISMATCH, input.span, "only outputs of stream 0 reach the fragment shader")
                .label(output.span, "the output");
        }
    }

    /// Drivers link older desktop shaders all the same, and the input reads zero.
    fn unmatched(&mut self, before: &Module, module: &Module, input: &Variable) {
        let name = self.interface_name(input);
        let strict =
            module.version.at_least(420, 100) || self.types.as_block(input.ty).is_some() || place(input).is_some();
        let wanted =
            place(input).map_or_else(|| "of that name".into(), |(location, _)| format!("at location {location}"));
        let message = format!(
            "the {} shader reads `{name}`, but the {} shader has no output {wanted}",
            module.stage, before.stage
        );
        let mut diagnostic = Diagnostic::new(
            if strict { Severity::Error } else { Severity::Warning },
            &rules::UNMATCHED_VARYING,
            input.span,
            message,
        );
        let outputs: Vec<_> = declared(before, Storage::Output)
            .take(1000)
            .map(|(_, output)| (self.interface_name(output), output.span))
            .collect();
        let nearest = suggest::closest(&name, outputs.iter().map(|(name, _)| name.as_str()));
        if let Some((name, span)) =
            outputs.iter().find(|(output, _)| *output == name || Some(output.as_str()) == nearest)
        {
            diagnostic.label(*span, format!("did you mean `{name}`?"));
        }
        self.diagnostics.push(diagnostic);
    }
}
