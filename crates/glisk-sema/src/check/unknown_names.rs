//! Says why a name is unknown, and what may have been meant.

use glisk_syntax::ast::{DeclarationKind, Ident, Item};
use glisk_syntax::{Diagnostic, Span};

use super::Checker;
use super::scope::Entity;
use crate::{Storage, Variable, rules, suggest};

/// How many names are searched, which keeps a file of many errors and many names linear.
const NEAREST: usize = 2000;

impl<'a> Checker<'a> {
    /// Reports that there is no `what` of this name, and suggests one that `fits` or that is among `builtins`.
    #[cold]
    pub(super) fn undeclared(
        &mut self,
        name: Ident,
        what: &str,
        fits: fn(Entity) -> bool,
        builtins: impl Iterator<Item = &'a str>,
    ) {
        let text = self.name(name.name);
        let mut diagnostic = Diagnostic::error(&rules::UNDECLARED, name.span, format!("no {what} is named `{text}`"));
        if self.has_given_up() {
        } else if let Some(span) = self.ended_local(text).filter(|_| what == "variable") {
            diagnostic.label(span, "this one ends with its block").help("declare it before the block");
        } else if let Some(span) = self.later_global(name) {
            diagnostic.label(span, "it is declared here").help("declare it before its first use");
        } else if let Some(glsl) = translation(text) {
            diagnostic.help(format!("GLSL calls it `{glsl}`")).fix(name.span, glsl);
        } else if let Some(advice) = advice(text) {
            diagnostic.help(advice);
        } else {
            let declared = self.scopes.names(fits).map(|name| self.sources.name(name));
            suggest::offer(&mut diagnostic, text, declared.chain(builtins).take(NEAREST));
        }
        self.scopes.bind(name, Entity::Missing);
        // A reserved word has been reported as that.
        if !self.diagnostics.iter().take(NEAREST).any(|other| other.span == name.span && other.is_error()) {
            self.report(diagnostic);
        }
    }

    /// Where the function that is being checked has declared a variable of this name.
    fn ended_local(&self, name: &str) -> Option<Span> {
        let function = self.module[self.body.function?].span;
        let is_it = |it: &&Variable| it.storage == Storage::Local && it.name == name;
        let local = self.module.variables.items().iter().rev().take(NEAREST).find(is_it)?.span;
        self.is_after(local, function).then_some(local)
    }

    fn later_global(&self, name: Ident) -> Option<Span> {
        let is_it = |other: &Ident| other.name == name.name;
        let declaring = |item: &Item| match *item {
            Item::Declaration(id) => match self.ast[id].kind {
                DeclarationKind::Function(function) => Some(function.name).filter(is_it),
                DeclarationKind::Variables(line) => self.ast[line.declarators].iter().map(|it| it.name).find(is_it),
                _ => None,
            },
            _ => None,
        };
        self.ast
            .items
            .iter()
            .take(NEAREST)
            .find_map(declaring)
            .map(|it| it.span)
            .filter(|&it| self.is_after(it, name.span))
    }

    fn is_after(&self, one: Span, other: Span) -> bool {
        let places = self.sources.range(one).zip(self.sources.range(other));
        places.is_some_and(|(one, other)| one.file == other.file && one.range.start > other.range.start)
    }
}

/// What GLSL has for a name from HLSL or C.
fn translation(name: &str) -> Option<&'static str> {
    Some(match name {
        "lerp" => "mix",
        "frac" => "fract",
        "fmod" => "mod",
        "fabs" => "abs",
        "atan2" => "atan",
        "rsqrt" => "inversesqrt",
        "ddx" => "dFdx",
        "ddy" => "dFdy",
        "tex2D" => "texture",
        "float2" => "vec2",
        "float3" => "vec3",
        "float4" => "vec4",
        "int2" => "ivec2",
        "int3" => "ivec3",
        "int4" => "ivec4",
        "float2x2" => "mat2",
        "float3x3" => "mat3",
        "float4x4" => "mat4",
        _ => return None,
    })
}

/// What to do about a name that other languages, or particular hosts, supply.
fn advice(name: &str) -> Option<&'static str> {
    Some(match name {
        "saturate" => "write `clamp(x, 0.0, 1.0)`",
        "mul" => "multiply matrices and vectors with `*`",
        "PI" | "M_PI" => "GLSL has no constant for pi: declare one as `radians(180.0)`",
        "auto" | "let" | "var" => "GLSL does not infer types: write the variable's",
        "iGlobalTime" => "Shadertoy now calls it `iTime`",
        "iTime" | "iResolution" | "iMouse" | "iFrame" | "iChannel0" | "iChannel1" | "iChannel2" | "iChannel3" => {
            "declare it as a uniform; Shadertoy's are supplied only to a file with no `main`"
        }
        "projectionMatrix" | "modelViewMatrix" => {
            "if the host declares it, as three.js does, name a `prelude` with its declarations in glisk.toml"
        }
        _ => return None,
    })
}
