//! Works out a shader's stage from its name or its content.

use std::path::Path;

use glisk_syntax::ast::{DeclarationKind, ExprId, ExprKind, Item, QualifierKind, QualifierWord};
use glisk_syntax::{Sources, Stage, Unit};

/// The stage that a file's suffix names, in any letter case: `a.vert`, `a.VS`, `a.frag.glsl`.
pub fn stage_of_path(path: &Path) -> Option<Stage> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    match name.strip_suffix(".glsl") {
        // `fragment.glsl` or `comp.glsl` alone is as often a library as a shader.
        Some(stem) => stage_named(stem.rsplit_once('.')?.1),
        None => stage_named(name.rsplit_once('.')?.1),
    }
}

fn stage_named(word: &str) -> Option<Stage> {
    Some(match word {
        "vert" | "vs" | "vsh" | "vshader" | "glslv" | "vertex" => Stage::Vertex,
        "tesc" | "tcs" | "tesscontrol" => Stage::TessControl,
        "tese" | "tes" | "tesseval" => Stage::TessEvaluation,
        "geom" | "gs" | "gsh" | "gshader" | "geometry" => Stage::Geometry,
        "frag" | "fs" | "fsh" | "fshader" | "glslf" | "fragment" => Stage::Fragment,
        "comp" | "cs" | "csh" | "compute" => Stage::Compute,
        _ => return word.parse().ok(),
    })
}

/// What only one stage has, or only it and those before it in this list.
const SIGNS: [(Stage, &[&str]); 7] = [
    (Stage::Compute, &["local_size_x", "local_size_y", "local_size_z", "gl_GlobalInvocationID"]),
    (Stage::Geometry, &["max_vertices", "EmitVertex", "EmitStreamVertex"]),
    (Stage::TessControl, &["vertices", "gl_out"]),
    (Stage::TessEvaluation, &["triangles", "quads", "isolines", "gl_TessCoord"]),
    (Stage::Vertex, &["gl_Position", "gl_PointSize"]),
    (Stage::Fragment, &["gl_FragColor", "gl_FragData", "gl_FragCoord"]),
    (Stage::Vertex, &["gl_VertexID", "gl_InstanceID", "gl_Vertex"]),
];

/// The stage that a shader's content shows, or `None` for a library, which has no `main`.
pub(super) fn stage_of_content(path: &Path, unit: &Unit, sources: &Sources) -> Option<Stage> {
    let ast = &unit.ast;
    let (mut words, mut has_main, mut has_attribute) = (Vec::new(), false, false);
    for item in &ast.items {
        match *item {
            Item::Pragma(pragma) if let Some(rest) = sources.name(pragma.text).strip_prefix("shader_stage(") => {
                return stage_named(rest.trim_end_matches(')'));
            }
            Item::Declaration(id) => match ast[id].kind {
                DeclarationKind::Function(function) => has_main |= sources.name(function.name.name) == "main",
                DeclarationKind::Variables(variables) => {
                    let mut kinds = ast[variables.qualifiers].iter().map(|qualifier| qualifier.kind);
                    has_attribute |= kinds.any(|kind| matches!(kind, QualifierKind::Word(QualifierWord::Attribute)));
                }
                DeclarationKind::Qualifiers { qualifiers, .. } => {
                    for qualifier in &ast[qualifiers] {
                        if let QualifierKind::Layout(items) = qualifier.kind {
                            words.extend(ast[items].iter().map(|item| item.name.name));
                        }
                    }
                }
                _ => {}
            },
            _ => {}
        }
    }
    if !has_main {
        return None;
    }
    // A layout qualifier's name could also be a variable's, so only built-in names are looked for in the code.
    let in_code = |symbol| {
        (0..ast.expr_count()).any(|index| match ast[ExprId::new(index)].kind {
            ExprKind::Name(name) => name == symbol && sources.name(name).starts_with("gl_"),
            ExprKind::Call { callee, .. } => callee.name == symbol && sources.name(symbol).starts_with("Emit"),
            _ => false,
        })
    };
    let shown = |sign: &&str| sources.symbol(sign).is_some_and(|symbol| words.contains(&symbol) || in_code(symbol));
    let by_sign = SIGNS.iter().find(|(_, signs)| signs.iter().any(shown)).map(|&(stage, _)| stage);
    // A test's name tells its subject, which is as often a library.
    let stem = path.file_stem().filter(|_| !super::is_unit_test(path));
    let stem = stem.unwrap_or_default().to_string_lossy().to_lowercase();
    // In a stem, `mesh` and `task` are ordinary words.
    let by_name = || stem.rsplit(['_', '-']).filter(|word| !matches!(*word, "mesh" | "task")).find_map(stage_named);
    by_sign.or(has_attribute.then_some(Stage::Vertex)).or_else(by_name).or(Some(Stage::Fragment))
}
