//! `// given: --set gain=2 --texture albedo=white`, which gives values to the unit tests below it.

use std::path::Path;

use clap::Parser;
use glisk::{Error, Pass, Result};

use crate::cli::values::ValueArgs;

#[derive(Parser)]
#[command(name = "// given:", no_binary_name = true, disable_help_flag = true)]
pub struct Given {
    #[command(flatten)]
    values: ValueArgs,
}

impl Given {
    /// Follows each such comment among the first `lines` of the file at `path`, in order.
    pub fn apply<'a>(lines: impl Iterator<Item = &'a str>, path: &Path, pass: &mut Pass) -> Result<()> {
        for (line, number) in lines.zip(1..) {
            let Some(flags) = line.trim_start().strip_prefix("// given:") else { continue };
            let follow = |Given { values }| {
                values.bind_textures(&mut pass.program, path.parent().unwrap_or(Path::new("")))?;
                values.set.iter().try_for_each(|(name, values)| pass.set(name, values))
            };
            let place = |error| Error::Invalid(format!("{}:{number}: {error}", path.display()));
            super::parse_flags(flags).and_then(follow).map_err(place)?;
        }
        Ok(())
    }
}
