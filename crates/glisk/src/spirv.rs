//! SPIR-V for Vulkan and OpenGL. This needs none of the crate's features.
//!
//! ```
//! let text = "#version 450\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(1); }";
//! let compiled = glisk::spirv::compile(&[glisk::Shader::new("white.frag", text)], &Default::default())?;
//! assert_eq!(compiled.modules[0].words[0], 0x0723_0203);
//! # Ok::<(), glisk::Error>(())
//! ```

use std::path::{Path, PathBuf};

pub use glisk_spirv::{Environment, Options as Output};

use crate::{Compilation, Error, LinkOptions, Report, Result, Shader, Stage, Target, stage_of_path};

/// How to compile. The default is for Vulkan 1.0, with names and without lines.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// What to make.
    pub output: Output,
    /// Whether to choose the locations that the shaders leave out.
    pub auto_locations: bool,
    /// Whether to choose the bindings that the shaders leave out.
    pub auto_bindings: bool,
}

impl From<Environment> for Options {
    fn from(environment: Environment) -> Options {
        Options { output: Output { environment, ..Output::default() }, ..Options::default() }
    }
}

/// The code of one stage.
#[derive(Clone, Debug)]
pub struct Module {
    /// Which stage it is.
    pub stage: Stage,
    /// The SPIR-V.
    pub words: Vec<u32>,
}

impl Module {
    /// The words as a `.spv` file holds them.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.words.iter().flat_map(|word| word.to_le_bytes()).collect()
    }
}

/// What compiling gives.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// One for each stage, in pipeline order.
    pub modules: Vec<Module>,
    /// What was found on the way, none of which is an error.
    pub warnings: Report,
}

impl Compiled {
    /// The files that were read: the shaders, and all that they include.
    pub fn dependencies(&self) -> impl Iterator<Item = &Path> {
        let names = self.warnings.sources.files().iter().map(|file| &file.name);
        names.filter(|name| !name.starts_with('<')).map(Path::new)
    }
}

/// Compiles one shader, or the shaders of one program. Those are linked, so that chosen numbers agree among them.
pub fn compile(shaders: &[Shader], options: &Options) -> Result<Compiled> {
    let is_vulkan = options.output.environment != Environment::OpenGl;
    let mut compilation = Compilation::default();
    for shader in shaders {
        let mut shader = shader.clone();
        // A Shadertoy tab, which has no `#version`, keeps WebGL's rules.
        let declares_version = memchr::memmem::find(&shader.bytes, b"#version").is_some();
        shader.settings.target =
            if is_vulkan { Some(Target::Vulkan) } else { declares_version.then_some(Target::OpenGl) };
        compilation.add(&shader);
    }
    let program = compilation.link(LinkOptions { separable: true, ..LinkOptions::default() });
    let mut report = compilation.into_report();
    let Some(mut program) = program.filter(|_| !report.has_errors()) else { return Err(Error::Shader(report)) };
    if options.auto_locations {
        glisk_spirv::assign_locations(&mut program);
    }
    if options.auto_bindings {
        glisk_spirv::assign_bindings(&mut program);
    }
    let mut modules = Vec::new();
    for module in program.stages.iter().map(|stage| &stage.module) {
        match glisk_spirv::emit(module, &report.sources, &options.output) {
            Ok(words) => modules.push(Module { stage: module.stage, words }),
            Err(errors) => report.diagnostics.extend(errors),
        }
    }
    if report.has_errors() { Err(Error::Shader(report)) } else { Ok(Compiled { modules, warnings: report }) }
}

/// For `build.rs`: compiles a shader, or each shader under a folder, and tells Cargo when to do it again.
///
/// `shaders/sky/sun.frag` in the folder `shaders` becomes `sky/sun.frag.spv` in `OUT_DIR`. Files whose suffix names
/// no stage are left for `#include`, which also looks in the folder itself.
///
/// ```no_run
/// fn main() -> glisk::Result<()> {
///     glisk::spirv::build("shaders", glisk::spirv::Environment::Vulkan(2))
/// }
/// ```
pub fn build(path: impl AsRef<Path>, options: impl Into<Options>) -> Result<()> {
    let out = std::env::var_os("OUT_DIR")
        .ok_or_else(|| Error::Invalid("OUT_DIR is not set; call this from build.rs".into()))?;
    let (path, options) = (path.as_ref(), options.into());
    let root = if path.is_dir() { path } else { path.parent().unwrap_or(Path::new("")) };
    println!("cargo::rerun-if-changed={}", path.display());
    let files = if path.is_dir() { shaders_under(path)? } else { vec![path.into()] };
    if files.is_empty() {
        return Err(Error::file(path, "it holds no shader with a suffix such as .vert or .frag"));
    }
    for file in files {
        let mut shader = Shader::read(&file)?;
        shader.settings.include_folders.push(root.into());
        let compiled = compile(&[shader], &options)?;
        compiled.dependencies().for_each(|path| println!("cargo::rerun-if-changed={}", path.display()));
        compiled.warnings.messages().for_each(|message| println!("cargo::warning={message}"));
        let target = Path::new(&out).join(file.strip_prefix(root).unwrap_or(&file)).with_added_extension("spv");
        let folder = std::fs::create_dir_all(target.parent().unwrap_or(Path::new(&out)));
        folder
            .and_then(|()| std::fs::write(&target, compiled.modules[0].to_bytes()))
            .map_err(|error| Error::file(&target, error))?;
    }
    Ok(())
}

fn shaders_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in std::fs::read_dir(folder).map_err(|error| Error::file(folder, error))? {
        let entry = entry.map_err(|error| Error::file(folder, error))?;
        match entry.path() {
            path if entry.file_type().is_ok_and(|kind| kind.is_dir()) => paths.extend(shaders_under(&path)?),
            path => paths.extend(stage_of_path(&path).map(|_| path.clone())),
        }
    }
    paths.sort();
    Ok(paths)
}
