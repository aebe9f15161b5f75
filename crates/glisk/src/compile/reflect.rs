//! Links shaders for the sake of their interface.

use glisk_reflect::Reflection;
use glisk_sema::LinkOptions;
use glisk_syntax::Stage;

use super::{Checked, Compilation, Shader};
use crate::{Error, Report, Result};

/// The interface of the program that `shaders` form, and the warnings that it has. Any set of stages will do, and so
/// will a file of declarations with no `main`.
pub fn reflect(shaders: &[Shader]) -> Result<(Reflection, Report)> {
    let mut compilation = Compilation::default();
    shaders.iter().for_each(|shader| _ = compilation.add(shader));
    let checked = std::mem::take(&mut compilation.shaders);
    let mut with_main: Vec<_> = checked.iter().filter(|it| it.has_main()).filter_map(|it| it.stage).collect();
    let library_stage = with_main.first().copied().unwrap_or(Stage::Fragment);
    for (shader, checked) in shaders.iter().zip(checked) {
        let stage = checked.stage.unwrap_or(library_stage);
        let lacks_main = !with_main.contains(&stage);
        if checked.errors() == 0 && (lacks_main || checked.stage.is_none()) {
            compilation.add(&completed(shader, &checked, stage, lacks_main));
            with_main.push(stage);
        } else {
            compilation.shaders.push(checked);
        }
    }
    let program = compilation.link(LinkOptions { separable: true, ..LinkOptions::default() });
    let report = compilation.into_report();
    match program {
        Some(program) => Ok((Reflection::of(&program), report)),
        None => Err(Error::Shader(report)),
    }
}

/// A library as a shader that can be linked, in the version that it was found to have.
fn completed(shader: &Shader, checked: &Checked, stage: Stage, lacks_main: bool) -> Shader {
    let mut shader = shader.clone().stage(stage);
    (shader.settings.version, shader.settings.target) = (Some(checked.dialect.version), Some(checked.dialect.target));
    shader.settings.epilogues.extend(lacks_main.then(|| Shader::new("<main>", "void main() {}\n")));
    shader
}
