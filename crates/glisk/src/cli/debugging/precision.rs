//! `--precision`, and the report on what mobile precision does to a picture.

use std::path::Path;

use glisk::debug::precision::{self, Declaration};
use glisk::syntax::Diagnostic;
use glisk::{Program, Report, Result, Surface};

use super::difference::{Difference, TOLERANCE};
use crate::cli::{Status, output};

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Precision {
    /// Everything has 32 bits
    #[default]
    Full,
    /// mediump and lowp have 16 bits, as on phones
    Mobile,
}

impl Precision {
    pub fn apply(self, program: &mut Program) {
        if self == Precision::Mobile {
            program.set_mobile_precision(&[]);
            if precision::declarations(program.interface()).is_empty() {
                let version = program.interface().stages[0].module.version;
                output::eprint(&format!("note: nothing that this {version} shader uses is mediump or lowp\n"));
            }
        }
    }
}

/// Compares `mobile` with full precision, and finds what must be `highp`. `draw` draws the picture again, after
/// letting its argument change each pass's program.
pub fn report(
    mobile: &Surface,
    path: &Path,
    format: output::Format,
    draw: impl Fn(&mut dyn FnMut(usize, &mut Program)) -> Result<Surface>,
) -> Result<Status> {
    let (mut candidates, mut reports) = (Vec::new(), Vec::new());
    let full = draw(&mut |pass, program| {
        candidates.extend(precision::declarations(program.interface()).into_iter().map(|found| (pass, found)));
        reports.push(Report { sources: program.warnings().sources.clone(), diagnostics: Vec::new() });
    })?;
    let (size, full) = (full.size(), full.read_rgba8());
    let difference = Difference::new(size, &mobile.read_rgba8(), &full);
    difference.save(path)?;
    output::eprint(&format!("at mobile precision, {}\n", difference.summary(TOLERANCE)));
    if !difference.is_visible() {
        return Ok(Status::Success);
    }

    let is_enough = |raised: &[(usize, Declaration)]| -> Result<bool> {
        let of_pass = |pass| raised.iter().filter(move |(of, _)| *of == pass).map(|(_, found)| found.clone());
        let picture = draw(&mut |pass, program| program.set_mobile_precision(&Vec::from_iter(of_pass(pass))))?;
        Ok(!Difference::new(size, &picture.read_rgba8(), &full).is_visible())
    };
    for (pass, Declaration { name, span, .. }) in precision::minimize(candidates, is_enough)? {
        let message = format!("`{name}` needs more than 16 bits");
        let diagnostic = reports[pass].diagnostics.push_mut(Diagnostic::error(
            &glisk::debug::rules::LOW_PRECISION_RANGE,
            span,
            message,
        ));
        diagnostic.help("declare it `highp`");
    }
    output::print_messages(&output::distinct(&reports), format);
    Ok(Status::Fault)
}
