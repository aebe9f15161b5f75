//! The flags, messages and exit statuses of `glslc`.

use std::path::{Path, PathBuf};

use glisk::spirv::{self, Module};
use glisk::{Error, Report, Result, Stage, stage_of_path};

use super::{Args, Request, VERSION, numbers, parse, tell, unsupported};
use crate::cli::commands::compile::{make_rule, write, write_beside};
use crate::cli::output;

const FAILURE: u8 = 1;

const HELP: &str = "\
glisk, standing in for glslc. Usage: glslc [FLAG]... FILE...

  Target     --target-env=ENV, --target-spv=VERSION, -std=VERSION
  Input      -fshader-stage=STAGE, -, -IFOLDER, -DNAME[=BODY], -UNAME, -x glsl
  Output     -o FILE, -c, -mfmt=bin|c|num, -g, -MD, -MF FILE, -MT TARGET, -M
  Numbers    -fauto-map-locations, -fauto-bind-uniforms
  Messages   -w, -Werror, --version
  No effect  -O, -Os, -O0, -fpreserve-bindings, -fentry-point=main
";

#[derive(Default)]
struct Flags {
    request: Request,
    /// The stage that `-fshader-stage` gave each file.
    stages: Vec<Option<Stage>>,
    /// `-c`: each file has its own output.
    separately: bool,
    /// `-MD`
    write_rule: bool,
    /// `-M`
    only_rule: bool,
    rule_target: Option<PathBuf>,
    deny_warnings: bool,
    format: String,
    /// What to print in place of compiling.
    answer: Option<&'static str>,
}

pub fn run(args: Args) -> u8 {
    let result = Flags::read(args).and_then(|flags| flags.answer.map_or_else(|| flags.run(), |text| Ok(tell(text))));
    result.unwrap_or_else(|error| {
        output::eprint(&format!("glslc: error: {error}\n"));
        FAILURE
    })
}

impl Flags {
    fn read(mut args: Args) -> Result<Flags> {
        let (mut flags, mut stage) = (Flags::default(), None);
        while let Some(arg) = args.0.next() {
            let (flag, request) = (&*arg.to_string_lossy(), &mut flags.request);
            match flag.split_once('=').unwrap_or((flag, "")) {
                ("-c", "") => flags.separately = true,
                ("--target-env" | "--target-spv" | "-fshader-stage" | "-std", "") => {
                    return Err(Error::Invalid(format!("`{flag}` takes its value after `=`")));
                }
                ("--target-env", name) => request.options.output.environment = parse(name)?,
                ("--target-spv", name) => request.set_spirv(name.trim_start_matches("spv"))?,
                ("-fshader-stage", name) => {
                    stage = Some(stage_of_path(Path::new(&format!("a.{name}"))).map_or_else(|| parse(name), Ok)?)
                }
                ("-fentry-point", "main") => {}
                ("-std", version) => request.settings.version = Some(parse(version)?),
                ("-mfmt", format @ ("bin" | "c" | "num")) => flags.format = format.into(),
                ("-fauto-map-locations", "") => request.options.auto_locations = true,
                ("-fauto-bind-uniforms", "") => request.options.auto_bindings = true,
                ("-g", "") => request.options.output.lines = true,
                ("-w", "") => request.hide_warnings = true,
                ("-Werror", "") => flags.deny_warnings = true,
                ("-MD", "") => flags.write_rule = true,
                ("-M" | "-MM", "") => flags.only_rule = true,
                ("-MF", "") => request.depfile = Some(args.value(flag, "")?.into()),
                ("-MT", "") => flags.rule_target = Some(args.value(flag, "")?.into()),
                ("--version", "") => flags.answer = Some(VERSION),
                ("-h" | "--help", "") => flags.answer = Some(HELP),
                // These change neither what is accepted nor what the code does.
                ("-O" | "-Os" | "-O0" | "-fpreserve-bindings", "") => {}
                _ if let Some(joined) = flag.strip_prefix("-x") => match &*args.text("-x", joined)? {
                    "glsl" => {}
                    other => return Err(unsupported(&format!("-x {other}"))),
                },
                _ if let Some(joined) = flag.strip_prefix("-o") => {
                    request.output = Some(args.value("-o", joined)?.into())
                }
                _ => request.read_common(arg.clone(), &mut args)?,
            }
            flags.stages.resize(flags.request.files.len(), stage);
        }
        Ok(flags)
    }

    fn run(&self) -> Result<u8> {
        let request = &self.request;
        let names_one = request.output.is_some() || request.depfile.is_some() || !(self.separately || self.only_rule);
        match request.files.len() {
            0 => return Err(Error::Invalid("no input files".into())),
            2.. if names_one => {
                return Err(Error::Invalid("several files need `-c`, and take no `-o` or `-MF`".into()));
            }
            _ => {}
        }
        let mut errors = 0;
        for (path, &stage) in request.files.iter().zip(&self.stages) {
            errors += self.compile(path, stage)?;
        }
        if errors > 0 {
            output::eprint(&format!("{} generated.\n", output::count(errors, "error")));
        }
        Ok(if errors > 0 { FAILURE } else { 0 })
    }

    /// Gives the number of errors.
    fn compile(&self, path: &Path, stage: Option<Stage>) -> Result<usize> {
        let request = &self.request;
        let mut shader = request.shader(path)?;
        shader.settings.stage = stage;
        let compiled = match spirv::compile(&[shader], &request.options) {
            Err(Error::Shader(report)) => return Ok(self.print(&report)),
            other => other?,
        };
        let errors = self.print(&compiled.warnings);
        if errors > 0 {
            return Ok(errors);
        }
        let target = request.output.clone().filter(|_| !self.only_rule).unwrap_or_else(|| self.default_output(path));
        let rule = make_rule(self.rule_target.as_ref().unwrap_or(&target), &compiled);
        if self.only_rule {
            write(request.depfile.as_deref().or(request.output.as_deref()).unwrap_or("-".as_ref()), rule.as_bytes())?;
            return Ok(0);
        }
        write_beside(&compiled, &target, &self.encode(&compiled.modules[0]))?;
        if self.write_rule {
            write(&request.depfile.clone().unwrap_or_else(|| target.with_added_extension("d")), rule.as_bytes())?;
        }
        Ok(0)
    }

    /// A name in the current folder. It keeps a suffix that names a stage, and loses any other.
    fn default_output(&self, path: &Path) -> PathBuf {
        let name = Path::new(path.file_name().unwrap_or_default());
        match name.extension().and_then(|suffix| suffix.to_str()?.parse::<Stage>().ok()) {
            _ if !self.separately && !self.only_rule => "a.spv".into(),
            Some(_) => name.with_added_extension("spv"),
            None => name.with_extension("spv"),
        }
    }

    fn encode(&self, module: &Module) -> Vec<u8> {
        match &*self.format {
            "c" => format!("{{{}}}\n", numbers(module, 4)).into(),
            "num" => format!("{}\n", numbers(module, 4)).into(),
            _ => module.to_bytes(),
        }
    }

    /// Prints what was found, and gives the number of errors.
    fn print(&self, report: &Report) -> usize {
        let mut errors = 0;
        for message in report.messages().filter(|it| it.diagnostic.is_error() || !self.request.hide_warnings) {
            let is_error = message.diagnostic.is_error() || self.deny_warnings;
            let severity = if is_error { "error" } else { "warning" };
            output::eprint(&format!("{}:{}: {severity}: {}\n", message.path, message.line, message.diagnostic.message));
            errors += usize::from(is_error);
        }
        errors
    }
}
