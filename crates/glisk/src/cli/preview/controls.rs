//! The sliders, pickers and switches that a scene's uniforms call for, and the mouse.

use std::collections::BTreeMap;

use glisk::sema::{Scalar, Type, TypeKind, Types};
use glisk::syntax::Span;
use glisk::{Pass, Result, Scene};
use serde::{Deserialize, Serialize};

/// A large array would bury the other controls.
const MOST_ELEMENTS: u32 = 8;
const MOST_CONTROLS: usize = 200;
const COLOR_WORDS: [&str; 9] = ["color", "colour", "tint", "albedo", "diffuse", "ambient", "specular", "rgb", "paint"];

#[derive(Serialize)]
pub struct Control {
    name: String,
    kind: Kind,
    /// What the shader, the scene or `--set` gives it.
    initial: Vec<f64>,
    range: [f64; 2],
    /// The same for each pass, since they may differ.
    #[serde(skip)]
    by_pass: Vec<Option<Vec<f64>>>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Bool,
    Int,
    Float,
    Color,
}

/// In pixels, from the bottom left.
#[derive(Clone, Copy, Deserialize)]
pub struct Mouse {
    hover: [f64; 2],
    /// As Shadertoy has it: where the button was last held, and where it went down, negated once it is up.
    drag: [f64; 4],
}

/// How many numbers a uniform takes, if it is one for the mouse.
fn mouse_size(name: &str, ty: Type) -> Option<usize> {
    let is_mouse = ["imouse", "umouse", "mouse"].contains(&&*name.to_lowercase().replace('_', ""));
    ty.numeric().filter(|it| is_mouse && !it.is_matrix() && !it.is_scalar()).map(|it| it.count())
}

/// Whether glisk or Shadertoy gives a uniform a meaning, other than by a role.
fn is_reserved(name: &str) -> bool {
    ["gl_", "glisk_", "iChannel"].iter().any(|start| name.starts_with(start)) || name.ends_with("Resolution")
}

/// A control applies to every pass that has its name.
pub fn of(scene: &Scene) -> Vec<Control> {
    let mut controls: Vec<Control> = Vec::new();
    for pass in scene.passes() {
        for (name, ty) in pass.program.uniforms() {
            if !scene.fills_in(&name) && !is_reserved(&name) && mouse_size(&name, ty).is_none() {
                let mut leaves = Vec::new();
                find_leaves(&pass.program.interface().types, name.clone(), ty, &mut leaves);
                leaves.retain(|(path, _)| controls.iter().all(|known| known.name != *path));
                let comment = comment(pass, &name).unwrap_or_default().to_lowercase();
                controls.extend(leaves.into_iter().filter_map(|(path, ty)| control(scene, path, ty, &comment)));
                controls.truncate(MOST_CONTROLS);
            }
        }
    }
    controls
}

fn find_leaves(types: &Types, path: String, ty: Type, leaves: &mut Vec<(String, Type)>) {
    match types.kind(ty) {
        _ if leaves.len() >= MOST_CONTROLS => {}
        TypeKind::Struct(definition) => {
            definition.members.iter().for_each(|it| find_leaves(types, format!("{path}.{}", it.name), it.ty, leaves));
        }
        TypeKind::Array { element, .. } => {
            let count = types.dimensions(ty).next().unwrap_or(0).min(MOST_ELEMENTS);
            (0..count).for_each(|index| find_leaves(types, format!("{path}[{index}]"), element, leaves));
        }
        _ => leaves.push((path, ty)),
    }
}

/// The `//` comment at the end of the line that declares a uniform.
fn comment<'a>(pass: &'a Pass, name: &str) -> Option<&'a str> {
    let interface = pass.program.interface();
    let loose = interface.uniforms.iter().map(|uniform| (&uniform.name, uniform.span));
    let members = interface.blocks.iter().filter_map(|it| interface.types.as_struct(it.ty)).flat_map(|it| &it.members);
    let own = name.rsplit('.').next()?;
    let (_, span): (_, Span) = loose.chain(members.map(|it| (&it.name, it.span))).find(|(it, _)| *it == own)?;
    let sources = &pass.program.warnings().sources;
    let at = sources.range(span)?;
    Some(sources.file(at.file).text[at.range.end..].lines().next()?.split_once("//")?.1)
}

fn control(scene: &Scene, name: String, ty: Type, comment: &str) -> Option<Control> {
    let numeric = ty.numeric().filter(|it| !it.is_matrix())?;
    let of_pass = |pass: &Pass| pass.program.uniform(&name).filter(|values| values.len() == numeric.count());
    let by_pass: Vec<_> = scene.passes().map(of_pass).collect();
    let initial = by_pass.iter().flatten().next()?.clone();
    let written = comment.split_whitespace().find_map(|word| {
        let (low, high) = word.trim_matches([',', ';', ':', '(', ')', '[', ']']).split_once("..")?;
        Some([low.parse().ok()?, high.parse().ok()?]).filter(|[low, high]: &[f64; 2]| low < high)
    });
    let text = format!("{} {comment}", name.to_lowercase());
    let in_gamut = written.is_none() && initial.iter().all(|part| (0.0..=1.0).contains(part));
    let kind = match numeric.scalar {
        Scalar::Bool => Kind::Bool,
        scalar if scalar.is_integer() => Kind::Int,
        _ if numeric.count() >= 3 && in_gamut && COLOR_WORDS.iter().any(|word| text.contains(word)) => Kind::Color,
        _ => Kind::Float,
    };
    let largest = initial.iter().fold(0.0, |most: f64, part| most.max(part.abs()));
    let high = if largest > 1.0 { 2.0 * largest } else { 1.0 }.max(if kind == Kind::Int { 10.0 } else { 0.0 });
    let low = if initial.iter().any(|&part| part < 0.0) { -high } else { 0.0 };
    Some(Control { name, kind, initial, range: written.unwrap_or([low, high]), by_pass })
}

/// Sets every control, since another tab may have moved those that this one has not.
pub fn apply(
    scene: &mut Scene,
    all: &[Control],
    moved: &BTreeMap<String, Vec<f64>>,
    mouse: Option<Mouse>,
) -> Result<()> {
    for (index, Pass { program, .. }) in scene.passes_mut().enumerate() {
        for Control { name, kind, by_pass, .. } in all {
            let Some(initial) = &by_pass[index] else { continue };
            // An edit may have changed the uniform's type since the control was moved.
            let is_whole = |values: &[f64]| *kind != Kind::Int || values.iter().all(|value| value.fract() == 0.0);
            let values = moved.get(name).filter(|values| values.len() == initial.len() && is_whole(values));
            program.set_uniform(name, values.unwrap_or(initial))?;
        }
        for (name, ty) in program.uniforms() {
            match mouse.zip(mouse_size(&name, ty)) {
                Some((mouse, 2)) => program.set_uniform(&name, &mouse.hover)?,
                Some((mouse, size)) => program.set_uniform(&name, &mouse.drag[..size])?,
                None => {}
            }
        }
    }
    Ok(())
}
