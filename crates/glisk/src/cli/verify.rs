//! `glisk reflect --verify`

use std::path::Path;

use glisk::reflection::Reflection;
use glisk::reflection::verify::{Options, Unknown, rules, verify};
use glisk::syntax::Sources;
use glisk::{Error, Report, Result, Shader};

use super::Status;
use super::inputs::has_suffix;
use super::output::{self, Format};

/// `report` has the sources that `reflection` points into.
pub fn run(
    path: &Path,
    host_names: &[(String, String)],
    shaders: &[Shader],
    reflection: &Reflection,
    report: Report,
    format: Format,
) -> Result<Status> {
    let mut sources = Sources::clone(&report.sources);
    let id = sources.add(path.to_string_lossy(), Shader::read(path)?.bytes);
    let file = sources.file(id);
    let explain = |Unknown { message, at }| match at.end {
        0 => Error::file(path, message),
        _ => Error::Invalid(format!("{}: {message}", sources.location_in(id, at.start))),
    };
    let host = if has_suffix(path, "rs") {
        glisk_host::read_rust(&file.text).map_err(explain)?
    } else {
        glisk_host::read_c(&file.text)
    };
    let any_order = shaders.iter().any(|shader| shader.settings.levels.allows(&rules::HOST_MATRIX_ORDER));
    let verdicts = verify(reflection, &host, file, Options { any_order, host_names }).map_err(explain)?;
    for (own, theirs) in host_names {
        if !host.types.contains_key(theirs) {
            return Err(Error::file(path, format!("there is no struct `{theirs}` here")));
        } else if verdicts.iter().all(|verdict| verdict.name != *own) {
            return Err(Error::Invalid(format!("the shader has no block `{own}`, or no such struct to check alone")));
        }
    }
    let names = || reflection.blocks.iter().map(|block| block.name.as_str());
    if verdicts.is_empty() {
        let names = if reflection.blocks.is_empty() { "none".into() } else { names().collect::<Vec<_>>().join(", ") };
        return Err(Error::file(
            path,
            format!(
                "no struct here is named like a block; the shader has {names}\nhelp: pair them with --struct BLOCK=STRUCT"
            ),
        ));
    }
    if format == Format::Human {
        for name in names().filter(|name| verdicts.iter().all(|verdict| verdict.name != *name)) {
            output::print(&format!("{name}: no struct of this name\n"));
        }
        verdicts
            .iter()
            .filter(|it| it.difference.is_none())
            .for_each(|it| output::print(&format!("{}: matches\n", it.name)));
    }
    let diagnostics: Vec<_> = verdicts.into_iter().filter_map(|verdict| verdict.difference).collect();
    if diagnostics.is_empty() {
        Ok(Status::Success)
    } else {
        Err(Error::Shader(Report { sources: sources.into(), diagnostics }))
    }
}
