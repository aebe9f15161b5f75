//! Keywords and reserved words by version and extension (GLSL 4.60 and GLSL ES 3.20, Keywords). Type names are not
//! here: the checker knows those.

use crate::ast::{Precision, QualifierWord as Word};
use crate::token::{Kind, Token};
use crate::{Diagnostic, Sources, Version, rules};

const NEVER: u16 = Version::NEVER;

/// A desktop version and an ES version.
type Since = (u16, u16);

#[derive(Clone, Copy)]
pub(crate) struct Keyword {
    pub kind: Kind,
    /// From here on it cannot be a name.
    reserved: Since,
    /// From here on it has its meaning.
    since: Since,
    /// These give it its meaning earlier. `GL_` is left off.
    extensions: &'static [&'static str],
}

const LAYOUT: &[&str] = &[
    "ARB_explicit_attrib_location",
    "ARB_uniform_buffer_object",
    "ARB_separate_shader_objects",
    "EXT_separate_shader_objects",
    "ARB_explicit_uniform_location",
    "ARB_shading_language_420pack",
    "ARB_fragment_coord_conventions",
    "ARB_conservative_depth",
    "AMD_conservative_depth",
    "ARB_compute_shader",
    "ARB_tessellation_shader",
    "ARB_shader_atomic_counters",
    "ARB_shader_image_load_store",
    "ARB_shader_storage_buffer_object",
];
const MEMORY: &[&str] = &["ARB_shader_image_load_store", "ARB_shader_storage_buffer_object"];
const PATCH: &[&str] = &["ARB_tessellation_shader", "EXT_tessellation_shader", "OES_tessellation_shader"];
const PRECISE: &[&str] =
    &["ARB_gpu_shader5", "EXT_gpu_shader5", "OES_gpu_shader5", "EXT_tessellation_shader", "OES_tessellation_shader"];
const SAMPLE: &[&str] = &["ARB_gpu_shader5", "OES_shader_multisample_interpolation"];
const RAYS: &[&str] = &["EXT_ray_tracing"];
const MESHES: &[&str] = &["EXT_mesh_shader"];

impl Keyword {
    pub fn named(name: &str) -> Option<Keyword> {
        let gated = |kind, reserved, since, extensions| Keyword { kind, reserved, since, extensions };
        let always = |kind| gated(kind, (0, 0), (0, 0), &[]);
        let reserved = |from| gated(Kind::Ident, from, (NEVER, NEVER), &[]);
        let precision = |kind| gated(kind, (120, 100), (130, 100), &[]);
        let memory = |word, reserved| gated(Kind::Qualifier(word), reserved, (420, 310), MEMORY);
        let qualifier = |word, reserved, since, extensions| gated(Kind::Qualifier(word), reserved, since, extensions);
        let extended = |word, extensions| qualifier(word, (NEVER, NEVER), (NEVER, NEVER), extensions);
        Some(match name {
            "if" => always(Kind::If),
            "else" => always(Kind::Else),
            "while" => always(Kind::While),
            "do" => always(Kind::Do),
            "for" => always(Kind::For),
            "break" => always(Kind::Break),
            "continue" => always(Kind::Continue),
            "discard" => always(Kind::Discard),
            "return" => always(Kind::Return),
            "struct" => always(Kind::Struct),
            "true" => always(Kind::Bool(true)),
            "false" => always(Kind::Bool(false)),
            "const" => always(Kind::Qualifier(Word::Const)),
            "in" => always(Kind::Qualifier(Word::In)),
            "out" => always(Kind::Qualifier(Word::Out)),
            "inout" => always(Kind::Qualifier(Word::InOut)),
            "uniform" => always(Kind::Qualifier(Word::Uniform)),
            "attribute" => always(Kind::Qualifier(Word::Attribute)),
            "varying" => always(Kind::Qualifier(Word::Varying)),
            "switch" => gated(Kind::Switch, (110, 100), (130, 300), &[]),
            "default" => gated(Kind::Default, (110, 100), (130, 300), &[]),
            "case" => gated(Kind::Case, (130, 300), (130, 300), &[]),
            "precision" => precision(Kind::PrecisionKeyword),
            "lowp" => precision(Kind::Precision(Precision::Low)),
            "mediump" => precision(Kind::Precision(Precision::Medium)),
            "highp" => precision(Kind::Precision(Precision::High)),
            "layout" => gated(Kind::Layout, (140, 300), (140, 300), LAYOUT),
            "subroutine" => gated(Kind::Subroutine, (400, 300), (400, NEVER), &["ARB_shader_subroutine"]),
            "invariant" => qualifier(Word::Invariant, (120, 100), (120, 100), &[]),
            "centroid" => qualifier(Word::Centroid, (120, 300), (120, 300), &[]),
            "flat" => qualifier(Word::Flat, (130, 100), (130, 300), &[]),
            "smooth" => qualifier(Word::Smooth, (130, 300), (130, 300), &[]),
            "noperspective" => {
                qualifier(Word::NoPerspective, (130, 300), (130, NEVER), &["NV_shader_noperspective_interpolation"])
            }
            "patch" => qualifier(Word::Patch, (400, 300), (400, 320), PATCH),
            "sample" => qualifier(Word::Sample, (400, 300), (400, 320), SAMPLE),
            "precise" => qualifier(Word::Precise, (400, 320), (400, 320), PRECISE),
            "buffer" => qualifier(Word::Buffer, (430, 310), (430, 310), &["ARB_shader_storage_buffer_object"]),
            "shared" => qualifier(Word::Shared, (430, 310), (430, 310), &["ARB_compute_shader"]),
            "volatile" => memory(Word::Volatile, (110, 100)),
            "coherent" => memory(Word::Coherent, (420, 300)),
            "restrict" => memory(Word::Restrict, (420, 300)),
            "readonly" => memory(Word::ReadOnly, (420, 300)),
            "writeonly" => memory(Word::WriteOnly, (420, 300)),
            "rayPayloadEXT" => extended(Word::RayPayload, RAYS),
            "rayPayloadInEXT" => extended(Word::RayPayloadIn, RAYS),
            "hitAttributeEXT" => extended(Word::HitAttribute, RAYS),
            "callableDataEXT" => extended(Word::CallableData, RAYS),
            "callableDataInEXT" => extended(Word::CallableDataIn, RAYS),
            "taskPayloadSharedEXT" => extended(Word::TaskPayload, MESHES),
            "perprimitiveEXT" => extended(Word::PerPrimitive, MESHES),
            "pervertexEXT" => extended(Word::PerVertex, &["EXT_fragment_shader_barycentric"]),
            "nonuniformEXT" => extended(Word::NonUniform, &["EXT_nonuniform_qualifier"]),
            // Reserved only until they became the names of block layouts.
            "row_major" => gated(Kind::Ident, (130, NEVER), (140, 100), &["ARB_uniform_buffer_object"]),
            "packed" => gated(Kind::Ident, (110, 100), (140, 300), &["ARB_uniform_buffer_object"]),
            "asm" | "class" | "union" | "enum" | "typedef" | "template" | "this" | "goto" | "inline" | "noinline"
            | "public" | "static" | "extern" | "external" | "interface" | "long" | "short" | "half" | "fixed"
            | "unsigned" | "input" | "output" | "hvec2" | "hvec3" | "hvec4" | "fvec2" | "fvec3" | "fvec4"
            | "sampler3DRect" | "sizeof" | "cast" | "namespace" | "using" => reserved((110, 100)),
            "superp" => reserved((130, 100)),
            "common" | "partition" | "active" | "filter" => reserved((130, 300)),
            "resource" => reserved((420, 300)),
            _ => return None,
        })
    }

    /// Whether it has its meaning, given the names of the extensions that are enabled.
    pub fn is_active(&self, version: Version, enabled: &[String]) -> bool {
        version.at_least(self.since.0, self.since.1)
            || enabled.iter().filter_map(|name| name.strip_prefix("GL_")).any(|name| self.extensions.contains(&name))
    }

    fn unavailable(&self, name: &str, token: Token, version: Version, exists: fn(&str, Version) -> bool) -> Diagnostic {
        let message = format!("{version} does not have `{name}`");
        let mut error = Diagnostic::error(&rules::KEYWORD_UNAVAILABLE, token.span, message);
        let extension = self.extensions.iter().map(|name| format!("GL_{name}")).find(|name| exists(name, version));
        let extension = extension.map(|name| format!("`#extension {name} : enable`"));
        let later = match (version.is_es(), self.since) {
            (true, (_, NEVER)) | (false, (NEVER, _)) => None,
            (true, (_, es)) => Some(format!("`#version {es} es`")),
            (false, (desktop, _)) => Some(format!("`#version {desktop}`")),
        };
        let ways: Vec<_> = later.into_iter().chain(extension).collect();
        if !ways.is_empty() {
            error.help(format!("it needs {}", ways.join(" or ")));
        }
        error
    }
}

/// Whether `version` has `word` as a keyword, with no extension.
pub fn is_keyword(word: &str, version: Version) -> bool {
    Keyword::named(word).is_some_and(|keyword| keyword.is_active(version, &[]))
}

/// Decides about the `inactive` tokens, each a keyword of some other version. One that is used as that keyword becomes
/// it, so that the rest parses, and is reported. Any other stays a name, and is reported if it is reserved.
pub(crate) fn resolve_inactive(
    tokens: &mut [Token],
    inactive: &[u32],
    sources: &Sources,
    version: Version,
    has_extension: fn(&str, Version) -> bool,
) -> Vec<Diagnostic> {
    let (mut errors, mut reported) = (Vec::new(), Vec::new());
    let has_switch = inactive.iter().any(|&at| sources.name(tokens[at as usize].symbol()) == "switch");
    // Backwards, so that in `flat centroid in` each word sees that a qualifier follows.
    for &at in inactive.iter().rev() {
        let at = at as usize;
        if let Some(keyword) = Keyword::named(sources.name(tokens[at].symbol()))
            && is_used_as(keyword.kind, &tokens[at + 1..], has_switch)
        {
            tokens[at].kind = keyword.kind;
        }
    }
    for token in inactive.iter().map(|&at| tokens[at as usize]) {
        let name = sources.name(token.symbol());
        let Some(keyword) = Keyword::named(name).filter(|_| !reported.contains(&token.data)) else { continue };
        match token.kind {
            Kind::Case | Kind::Default => continue,
            Kind::Ident if !version.at_least(keyword.reserved.0, keyword.reserved.1) => continue,
            Kind::Ident => {
                let message = format!("`{name}` is a reserved word in {version}");
                errors.push_mut(Diagnostic::error(&rules::RESERVED_WORD, token.span, message)).help(match name {
                    "half" => "write `mediump float`, or if it is a name, choose another",
                    _ => "choose another name",
                });
            }
            _ => errors.push(keyword.unavailable(name, token, version, has_extension)),
        }
        reported.push(token.data);
    }
    errors
}

/// Whether the tokens `after` a word make sense only if it is the keyword `kind`.
fn is_used_as(kind: Kind, after: &[Token], has_switch: bool) -> bool {
    let next = |ahead: usize| after.get(ahead).map_or(Kind::End, |token| token.kind);
    let declaration_at = |at: usize| {
        next(at).is_qualifier() || next(at) == Kind::Ident && matches!(next(at + 1), Kind::Ident | Kind::LeftBrace)
    };
    match kind {
        Kind::Ident => false,
        Kind::Switch => next(0) == Kind::LeftParen,
        Kind::Case | Kind::Default => has_switch,
        Kind::Precision(_) => declaration_at(0) || next(0) == Kind::Ident,
        Kind::Layout | Kind::Subroutine if next(0) == Kind::LeftParen => {
            (0..64).any(|at| next(at) == Kind::RightParen && declaration_at(at + 1))
                && (0..64).map(next).find(|&kind| kind == Kind::Semicolon || kind.is_qualifier())
                    != Some(Kind::Semicolon)
        }
        _ => declaration_at(0),
    }
}
