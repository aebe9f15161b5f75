//! The names that GLSL 130 and ES 300 replaced.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use glisk_sema::{BuiltinVariable, ExprKind, Storage};
use glisk_syntax::{Edit, Span, Stage, Version};

use super::top;
use crate::context::Subject;
use crate::words::{Piece, pieces};

/// One legacy name, and the edits that replace it throughout the file.
pub struct LegacyName<'a> {
    pub old: &'a str,
    /// `None` when only code that `#if` leaves out has it.
    pub first_use: Option<Span>,
    pub help: String,
    pub edits: Vec<Edit>,
}

/// Extensions that GLSL 130 and ES 300 took into the language.
const ABSORBED: [&str; 7] = [
    "GL_OES_standard_derivatives",
    "GL_EXT_shader_texture_lod",
    "GL_ARB_shader_texture_lod",
    "GL_EXT_frag_depth",
    "GL_EXT_draw_buffers",
    "GL_OES_texture_3D",
    "GL_EXT_shadow_samplers",
];

/// Names that a legacy shader may use freely, and that would clash in a newer version.
const TAKEN: &str = "texture textureLod textureProj textureGrad textureSize texelFetch round roundEven trunc sinh cosh \
    tanh inverse transpose determinant outerProduct modf isnan isinf layout smooth flat centroid sample patch filter \
    buffer shared uint common active partition resource precise coherent restrict readonly writeonly";

fn is_legacy(name: &str) -> bool {
    matches!(name, "attribute" | "varying" | "gl_FragColor" | "gl_FragData" | "gl_FragDepthEXT")
        || lookup(name).is_some()
}

/// Most files have none, and searching for how they begin is far quicker than splitting the text into words.
fn may_have_legacy_name(text: &str) -> bool {
    let is_at = |at: usize| pieces(&text[at..]).next().is_some_and(|(_, word)| is_legacy(&text[at..][word]));
    let starts = ["attribute", "varying", "gl_Frag", "texture", "shadow"];
    starts.iter().any(|start| memchr::memmem::find_iter(text.as_bytes(), start).any(is_at))
}

/// The legacy names in the shader's own file, for a move to `target`.
pub fn names<'a>(subject: Subject<'a>, target: Version) -> Vec<LegacyName<'a>> {
    let Subject { sources, unit, module, .. } = subject;
    let file = sources.file(unit.file);
    let text = &*file.text;
    let is_moving = module.version != target;
    if !is_moving && !may_have_legacy_name(text) {
        return Vec::new();
    }
    let words: Vec<_> = pieces(text).filter(|(piece, _)| *piece != Piece::Comment).map(|(_, range)| range).collect();
    let word = |index: usize| words.get(index).map_or("", |range| &text[range.clone()]);
    let mut uses = BTreeMap::<&str, Vec<usize>>::new();
    for index in 0..words.len() {
        let name = word(index);
        if is_legacy(name) || is_moving && (ABSORBED.contains(&name) || TAKEN.split_whitespace().any(|it| it == name)) {
            uses.entry(name).or_default().push(index);
        }
    }
    let fresh = |wanted: &str| {
        let is_free = |name: &String| sources.symbol(name).is_none() && !text.contains(name.as_str());
        (1..)
            .map(|number| if number == 1 { wanted.into() } else { format!("{wanted}{number}") })
            .find(is_free)
            .unwrap_or_default()
    };
    let skipped: Vec<_> =
        unit.skipped.iter().filter_map(|&span| sources.range(span)).filter(|at| at.file == unit.file).collect();
    let is_live = |range: &&Range<usize>| !skipped.iter().any(|at| at.range.contains(&range.start));
    let mut found = Vec::new();
    for (old, indices) in uses {
        let replace = |new: &str| {
            indices
                .iter()
                .map(|&index| Edit { span: file.span(words[index].clone()), text: new.into() })
                .collect::<Vec<_>>()
        };
        let is_macro = indices.iter().any(|&index| word(index.wrapping_sub(1)) == "define");
        let variable =
            module.variables.items().iter().find(|variable| variable.name == old && variable.builtin.is_none());
        let is_own = variable.is_some() || module.functions.items().iter().any(|function| function.name == old);
        let (help, edits) = match old {
            _ if is_macro => continue,
            // The host finds these by name, so they must keep it.
            _ if variable.is_some_and(|it| {
                it.storage == Storage::Uniform || it.storage == Storage::Input && module.stage == Stage::Vertex
            }) =>
            {
                continue;
            }
            _ if is_own && is_moving => (String::new(), replace(&fresh(&format!("{old}_")))),
            _ if is_own || subject.is_library && old == "varying" => continue,
            "varying" if module.stage != Stage::Fragment => ("use `out`".into(), replace("out")),
            "attribute" | "varying" => ("use `in`".into(), replace("in")),
            "gl_FragDepthEXT" => ("use `gl_FragDepth`".into(), replace("gl_FragDepth")),
            "gl_FragColor" | "gl_FragData" if module.stage == Stage::Fragment => {
                let name = fresh(if old == "gl_FragColor" { "fragColor" } else { "fragData" });
                let declaration =
                    Edit { span: top(subject), text: output(subject, target, &name, old == "gl_FragData") };
                (
                    format!("declare an output, such as `{}`", declaration.text.trim_end()),
                    [vec![declaration], replace(&name)].concat(),
                )
            }
            _ if let Some(new) = lookup(old).filter(|_| {
                indices.iter().any(|&index| word(index + 1) == "(" || word(index.wrapping_sub(2)) == "define")
            }) =>
            {
                (format!("use `{new}`"), replace(&new))
            }
            _ if ABSORBED.contains(&old) => {
                // `#extension NAME : enable` goes, and `#ifdef NAME` must stay true.
                let edit = |&index: &usize| match word(index.wrapping_sub(1)) {
                    "extension" => Edit {
                        span: file
                            .span(words[index.saturating_sub(2)].start..words[(index + 2).min(words.len() - 1)].end),
                        text: String::new(),
                    },
                    _ => Edit { span: file.span(words[index].clone()), text: "__VERSION__".into() },
                };
                (String::new(), indices.iter().map(edit).collect())
            }
            _ => continue,
        };
        let first_use = indices.iter().map(|&index| &words[index]).find(is_live).map(|range| file.span(range.clone()));
        found.push(LegacyName { old, first_use, help, edits });
    }
    found
}

/// The overloaded function that replaces one such as `texture2DProjLod`.
fn lookup(name: &str) -> Option<String> {
    let rest = match name.strip_prefix("texture") {
        Some(rest) => ["1DArray", "2DArray", "2DRect", "1D", "2D", "3D", "Cube"]
            .iter()
            .find_map(|shape| rest.strip_prefix(shape))?,
        // Unlike `shadow2D`, these give one float, as `texture` does.
        None => name.strip_prefix("shadow2D").filter(|rest| rest.ends_with("EXT"))?,
    };
    let form = rest.trim_end_matches("EXT").trim_end_matches("ARB");
    ["", "Proj", "Lod", "ProjLod", "Grad", "ProjGrad"].contains(&form).then(|| format!("texture{form}"))
}

/// The declaration of what replaces `gl_FragColor` or `gl_FragData`.
fn output(subject: Subject, target: Version, name: &str, is_array: bool) -> String {
    let module = subject.module;
    let element = |expr: &glisk_sema::Expr| match expr.kind {
        ExprKind::Index { base, index } if matches!(module[base].kind, ExprKind::Variable(it) if module[it].builtin == Some(BuiltinVariable::FragData)) => {
            Some(module.value(index).map_or(glisk_sema::limits::DRAW_BUFFERS, |index| index[0].bits as u32 + 1))
        }
        _ => None,
    };
    let counts: BTreeSet<_> = module.exprs.items().iter().filter_map(element).collect();
    let size = if is_array { format!("[{}]", counts.last().unwrap_or(&1)) } else { String::new() };
    let location = if is_array && target.at_least(330, 300) { "layout(location = 0) " } else { "" };
    // The line comes before any default precision.
    let precision = if !target.is_es() {
        ""
    } else if module.version.is_es() {
        "mediump "
    } else {
        "highp "
    };
    format!("{location}out {precision}vec4 {name}{size};\n")
}
