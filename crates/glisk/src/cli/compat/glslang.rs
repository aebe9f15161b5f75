//! The flags, messages and exit statuses of `glslangValidator`.

use glisk::spirv::{self, Environment, Module};
use glisk::{Compilation, Error, LinkOptions, Report, Result, Shader, Target, Version};

use super::{Args, Request, VERSION, numbers, parse, tell, unsupported};
use crate::cli::commands::compile::{make_rule, write, write_beside};
use crate::cli::output;

const USAGE: u8 = 1;
const COMPILE_FAILURE: u8 = 2;

const HELP: &str = "\
glisk, standing in for glslangValidator. Usage: glslangValidator [FLAG]... FILE...

  Target     -V, -G, --target-env ENV, --client API; with none it only checks, and -l links
  Input      -S STAGE, --stdin, -IFOLDER, -DNAME[=BODY], -UNAME, -PTEXT, -d
  Output     -o FILE, -x, --vn NAME, -e NAME, -g, -g0, --depfile FILE
  Numbers    --aml, --amb
  Messages   --quiet, -s, -w, --version
  No effect  -Od, -Os, -t, -C, --source-entrypoint main
";

#[derive(Default)]
struct Flags {
    request: Request,
    /// Without this, the shaders are only checked.
    makes_spirv: bool,
    link: bool,
    hide_names: bool,
    silent: bool,
    as_text: bool,
    variable: Option<String>,
    /// What to print in place of compiling.
    answer: Option<&'static str>,
}

pub fn run(args: Args) -> u8 {
    let result = Flags::read(args).and_then(|flags| flags.answer.map_or_else(|| flags.run(), |text| Ok(tell(text))));
    result.unwrap_or_else(|error| {
        output::eprint(&format!("glslangValidator: Error: {error}\n"));
        USAGE
    })
}

impl Flags {
    fn read(mut args: Args) -> Result<Flags> {
        let mut flags = Flags::default();
        while let Some(arg) = args.0.next() {
            let (flag, request) = (&*arg.to_string_lossy(), &mut flags.request);
            match flag {
                "-V" | "-V100" => flags.makes_spirv = true,
                "-G" | "-G100" => flags.set_environment("opengl")?,
                "--target-env" | "--client" => flags.set_environment(args.text(flag, "")?.trim_end_matches("100"))?,
                "-o" => request.output = Some(args.value(flag, "")?.into()),
                "--depfile" => request.depfile = Some(args.value(flag, "")?.into()),
                "-S" => request.settings.stage = Some(parse(&args.text(flag, "")?)?),
                "--stdin" => request.files.push("-".into()),
                "-e" | "--entry-point" => request.options.output.entry_point = Some(args.text(flag, "")?),
                "--D" | "--define-macro" => request.define(&args.text(flag, "")?)?,
                "--P" | "--preamble-text" => request.settings.preludes.push(preamble(&args.text(flag, "")?)),
                "-g" => request.options.output.lines = true,
                "-g0" => request.options.output.strip_names = true,
                "--aml" | "--auto-map-locations" => request.options.auto_locations = true,
                "--amb" | "--auto-map-bindings" | "--auto-map-binding" => request.options.auto_bindings = true,
                "-w" | "--suppress-warnings" => request.hide_warnings = true,
                "--vn" | "--variable-name" => flags.variable = Some(args.text(flag, "")?),
                "-x" => flags.as_text = true,
                "-l" => flags.link = true,
                "--quiet" => flags.hide_names = true,
                "-s" => flags.silent = true,
                "-v" | "--version" => flags.answer = Some(VERSION),
                "-h" | "--help" => flags.answer = Some(HELP),
                "-d" => request.settings.version = Some(Version::desktop(110)),
                // These change neither what is accepted nor what the code does.
                "-Od" | "-Os" | "-t" | "-C" => {}
                "--source-entrypoint" | "--sep" if args.text(flag, "")? == "main" => {}
                // On its own this means HLSL.
                "-D" => return Err(unsupported(flag)),
                _ if let Some(text) = flag.strip_prefix("-P") => request.settings.preludes.push(preamble(text)),
                _ => request.read_common(arg.clone(), &mut args)?,
            }
        }
        Ok(flags)
    }

    fn set_environment(&mut self, name: &str) -> Result<()> {
        self.makes_spirv = true;
        match name.strip_prefix("spirv") {
            Some(version) => self.request.set_spirv(version),
            None => parse::<Environment>(name).map(|environment| self.request.options.output.environment = environment),
        }
    }

    fn run(&self) -> Result<u8> {
        let request = &self.request;
        if request.files.is_empty() {
            return Err(Error::Invalid("no shader is named".into()));
        } else if request.output.is_some() && !self.makes_spirv {
            return Err(Error::Invalid("`-o` needs `-V` or `-G`".into()));
        }
        let shaders: Vec<_> = request.files.iter().map(|path| request.shader(path)).collect::<Result<_>>()?;
        if !self.silent && !self.hide_names && (self.makes_spirv || self.link || shaders.len() > 1) {
            shaders.iter().for_each(|shader| output::print(&format!("{}\n", shader.path.display())));
        }
        if !self.makes_spirv {
            return Ok(self.print(&self.check(shaders)));
        }
        let compiled = match spirv::compile(&shaders, &request.options) {
            Err(Error::Shader(report)) => return Ok(self.print(&report)),
            other => other?,
        };
        if request.output.is_some() && compiled.modules.len() > 1 {
            return Err(Error::Invalid("`-o` names one file, but there are several stages".into()));
        }
        let mut rules = String::new();
        for module in &compiled.modules {
            let path = request.output.clone().unwrap_or_else(|| format!("{}.spv", module.stage.suffix()).into());
            write_beside(&compiled, &path, &self.encode(module))?;
            rules += &make_rule(&path, &compiled);
        }
        request.depfile.iter().try_for_each(|path| write(path, rules.as_bytes()))?;
        Ok(self.print(&compiled.warnings))
    }

    fn check(&self, shaders: Vec<Shader>) -> Report {
        let mut compilation = Compilation::default();
        for mut shader in shaders {
            shader.settings.target = Some(Target::OpenGl);
            compilation.add(&shader);
        }
        if self.link {
            compilation.link(LinkOptions { separable: true, ..LinkOptions::default() });
        }
        compilation.into_report()
    }

    fn encode(&self, module: &Module) -> Vec<u8> {
        match &self.variable {
            Some(name) => format!("#pragma once\nconst uint32_t {name}[] = {{\n{}\n}};\n", numbers(module, 8)).into(),
            None if self.as_text => format!("{}\n", numbers(module, 8)).into(),
            None => module.to_bytes(),
        }
    }

    /// Prints what was found, and gives the status that it calls for.
    fn print(&self, report: &Report) -> u8 {
        let shown = report.messages().filter(|it| it.diagnostic.is_error() || !self.request.hide_warnings);
        let mut text: String = shown
            .map(|it| format!("{}: {}:{}: {}\n", it.severity().to_uppercase(), it.path, it.line, it.diagnostic.message))
            .collect();
        let errors = report.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
        if errors > 0 {
            text += &format!("ERROR: {errors} compilation errors.  No code generated.\n");
        }
        if !self.silent {
            output::print(&text);
        }
        if errors > 0 { COMPILE_FAILURE } else { 0 }
    }
}

fn preamble(text: &str) -> Shader {
    Shader::new("<preamble>", format!("{text}\n"))
}
