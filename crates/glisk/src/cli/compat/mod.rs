//! Stands in for `glslangValidator` and `glslc`, so that existing builds need no other change.

mod glslang;
mod glslc;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use glisk::spirv::{Module, Options};
use glisk::{Error, Result, Settings, Shader};

use super::inputs::{parse_define, read_shader};

/// Runs as the tool that the program's own name or its first argument names, if either does.
pub fn run_as_other_tool() -> Option<ExitCode> {
    let mut args = std::env::args_os();
    let tool = |name: &std::ffi::OsStr| -> Option<fn(Args) -> u8> {
        match name.to_str()? {
            "glslangValidator" | "glslang" => Some(glslang::run),
            "glslc" => Some(glslc::run),
            _ => None,
        }
    };
    let run = Path::new(&args.next()?).file_stem().and_then(tool).or_else(|| tool(&args.next()?))?;
    Some(run(Args(args.collect::<Vec<_>>().into_iter())).into())
}

/// The arguments that are still to be read.
struct Args(std::vec::IntoIter<OsString>);

impl Args {
    /// The value of a flag: what is `joined` to it, or else the next argument.
    fn value(&mut self, flag: &str, joined: &str) -> Result<OsString> {
        let value = if joined.is_empty() { self.0.next() } else { Some(joined.into()) };
        value.ok_or_else(|| Error::Invalid(format!("`{flag}` needs a value")))
    }

    fn text(&mut self, flag: &str, joined: &str) -> Result<String> {
        Ok(self.value(flag, joined)?.to_string_lossy().into())
    }
}

/// What both tools' flags ask for.
#[derive(Default)]
struct Request {
    files: Vec<PathBuf>,
    output: Option<PathBuf>,
    depfile: Option<PathBuf>,
    settings: Settings,
    options: Options,
    hide_warnings: bool,
}

impl Request {
    /// Reads `-D`, `-U`, `-I` or a file. Any other flag is refused.
    fn read_common(&mut self, arg: OsString, args: &mut Args) -> Result<()> {
        let text = arg.to_string_lossy();
        match text.split_at_checked(2) {
            Some(("-D", joined)) => self.define(&args.text("-D", joined)?)?,
            Some(("-U", joined)) => {
                let name = args.text("-U", joined)?;
                self.settings.defines.retain(|(defined, _)| *defined != name);
            }
            Some(("-I", joined)) => self.settings.include_folders.push(args.value("-I", joined)?.into()),
            Some((start, _)) if start.starts_with('-') => return Err(unsupported(&text)),
            _ => self.files.push(arg.into()),
        }
        Ok(())
    }

    fn define(&mut self, text: &str) -> Result<()> {
        let (name, body) = parse_define(text).map_err(Error::Invalid)?;
        self.settings.defines.retain(|(defined, _)| *defined != name);
        self.settings.defines.push((name, body));
        Ok(())
    }

    /// Sets the version of SPIR-V from text such as `1.4`.
    fn set_spirv(&mut self, version: &str) -> Result<()> {
        let minor = version.strip_prefix("1.").and_then(|minor| minor.parse().ok()).filter(|&minor| minor <= 6);
        self.options.output.spirv_minor =
            Some(minor.ok_or_else(|| Error::Invalid(format!("there is no SPIR-V {version}")))?);
        Ok(())
    }

    fn shader(&self, path: &Path) -> Result<Shader> {
        Ok(Shader { settings: self.settings.clone(), ..read_shader(path)? })
    }
}

fn unsupported(flag: &str) -> Error {
    Error::Invalid(format!("glisk does not support the flag `{flag}`"))
}

fn parse<T: std::str::FromStr<Err = String>>(text: &str) -> Result<T> {
    text.parse().map_err(Error::Invalid)
}

/// The words as C spells them, with commas between.
fn numbers(module: &Module, a_line: usize) -> String {
    let line = |words: &[u32]| words.iter().map(|word| format!("{word:#010x}")).collect::<Vec<_>>().join(",");
    module.words.chunks(a_line).map(line).collect::<Vec<_>>().join(",\n")
}

const VERSION: &str = concat!("glisk ", env!("CARGO_PKG_VERSION"), "\n");

/// Answers `--version` or `--help`.
fn tell(text: &str) -> u8 {
    super::output::print(text);
    0
}
