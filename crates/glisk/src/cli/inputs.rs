//! Reads shaders with the settings that flags and `glisk.toml` give them.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use glisk::{Error, Result, Settings, Shader, Stage, Target, Version};

use super::config::{self, Config, FileConfig};
use super::output::Failure;

/// Room for the checker on the deepest tree that the parser lets through.
pub const STACK_BYTES: usize = 16 << 20;

/// Threads that can check any shader. 0 means one for each core.
pub fn thread_pool(threads: usize) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
    pool.map_err(|error| Error::Invalid(format!("cannot start threads: {error}")))
}

// The flags of every command that reads shaders. A doc comment would replace each command's summary in its help.
#[derive(Default, clap::Args)]
#[command(next_help_heading = "Reading shaders")]
pub struct SourceArgs {
    /// The stage: vert, tesc, tese, geom, frag, comp, task, mesh, rgen, rint, rahit, rchit, rmiss or rcall
    /// [default: from the suffix, or else the content]
    #[arg(long)]
    pub stage: Option<Stage>,
    /// The API whose rules apply: opengl, webgl or vulkan
    #[arg(long)]
    target: Option<Target>,
    /// The version of files with no #version, such as 330 or 300es
    #[arg(long, value_name = "VERSION")]
    default_version: Option<Version>,
    /// A folder in which #include looks
    #[arg(short = 'I', value_name = "FOLDER")]
    include: Vec<PathBuf>,
    /// Defines a macro
    #[arg(short = 'D', value_name = "NAME[=BODY]", value_parser = parse_define)]
    define: Vec<(String, String)>,
    /// Does not report this rule
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    allow: Vec<String>,
    /// The configuration to use [default: the nearest glisk.toml above each file]
    #[arg(long, value_name = "PATH")]
    config: Option<PathBuf>,
}

impl SourceArgs {
    /// Takes its paths to be relative to `folder`.
    pub fn move_to(&mut self, folder: &Path) {
        self.include.iter_mut().chain(&mut self.config).for_each(|path| *path = folder.join(&path));
    }
}

// The flags that choose lints.
#[derive(Default, clap::Args)]
#[command(next_help_heading = "Lints")]
pub struct LintArgs {
    /// Reports this rule although it is off by default; `all` turns on every rule
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    warn: Vec<String>,
    /// Reports this rule as an error; `warnings` makes every warning one
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    deny: Vec<String>,
    /// Reports what would fail or change in this version, such as 300es; --fix moves legacy shaders to it
    #[arg(long, value_name = "VERSION")]
    portable_to: Option<Version>,
}

/// Splits `NAME=BODY`. A name alone is defined as 1.
pub fn parse_define(text: &str) -> Result<(String, String), String> {
    let (name, body) = text.split_once('=').unwrap_or((text, "1"));
    let word = name.split('(').next().unwrap_or_default();
    let starts_well = word.starts_with(|c: char| !c.is_ascii_digit());
    if !starts_well || !word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        return Err(format!("`{name}` cannot be the name of a macro; write NAME or NAME=BODY"));
    }
    Ok((name.into(), body.into()))
}

/// The most bytes of a picture, a mesh, a buffer or any other file that is not a shader.
pub const LARGEST_FILE: u64 = 1 << 31;

/// Reads a file, or standard input for `-`.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let read = || -> Result<Vec<u8>, Failure> {
        let stream: Box<dyn Read> = if path == "-" { Box::new(std::io::stdin()) } else { Box::new(File::open(path)?) };
        let (size, mut bytes) = (path.metadata().map_or(0, |file| file.len()), Vec::new());
        if size <= LARGEST_FILE {
            bytes.try_reserve_exact(size as usize)?;
            stream.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
        }
        if size.max(bytes.len() as u64) > LARGEST_FILE { Err("a file has at most 2 GiB".into()) } else { Ok(bytes) }
    };
    read().map_err(|error| Error::file(path, error))
}

/// Reads a text file that is not a shader, or standard input for `-`.
pub fn read_text(path: &Path) -> Result<String> {
    let text = encoding_rs::UTF_8.decode(&read_bytes(path)?).0.into_owned();
    Ok(if text.contains('\n') { text } else { text.replace('\r', "\n") })
}

/// Reads a shader, or standard input for `-`.
pub fn read_shader(path: &Path) -> Result<Shader> {
    // Some commands load their shaders several times, and a stream can be read only once.
    static STDIN: OnceLock<Shader> = OnceLock::new();
    match STDIN.get() {
        _ if path != "-" => Shader::read(path),
        Some(shader) => Ok(shader.clone()),
        None => Shader::read_from("<stdin>", std::io::stdin()).map(|shader| STDIN.get_or_init(|| shader).clone()),
    }
}

/// The files under `folder` that are neither hidden nor ignored, in order.
pub fn walk(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in ignore::WalkBuilder::new(folder).require_git(false).build() {
        let entry = entry.map_err(|error| Error::file(folder, error))?;
        if entry.file_type().is_some_and(|kind| kind.is_file() || kind.is_symlink() && entry.path().is_file()) {
            paths.push(entry.path().strip_prefix(".").unwrap_or(entry.path()).to_owned());
        }
    }
    paths.sort();
    Ok(paths)
}

/// Whether the path ends in `.suffix`, in any letter case.
pub fn has_suffix(path: &Path, suffix: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(suffix))
}

/// Finds the settings of each file.
pub struct Project {
    flags: Settings,
    forced: Option<Arc<Config>>,
    /// The real path and the configuration of each folder met so far.
    folders: HashMap<PathBuf, (PathBuf, Arc<Config>)>,
    configs: HashMap<PathBuf, Arc<Config>>,
}

impl Project {
    pub fn new(args: &SourceArgs) -> Result<Project> {
        Project::with_lints(args, &LintArgs::default())
    }

    pub fn with_lints(args: &SourceArgs, lints: &LintArgs) -> Result<Project> {
        let flags = Settings {
            stage: args.stage,
            version: args.default_version,
            target: args.target,
            defines: args.define.clone(),
            include_folders: args.include.clone(),
            levels: config::levels([&lints.warn, &lints.deny, &args.allow])?,
            portable_to: lints.portable_to,
            ..Settings::default()
        };
        let forced = args.config.as_deref().map(Config::read).transpose()?.map(Arc::new);
        Ok(Project { flags, forced, folders: HashMap::new(), configs: HashMap::new() })
    }

    /// What holds for `path`. Flags win over the configuration, in each variant too.
    pub fn config(&mut self, path: &Path) -> Result<FileConfig> {
        let folder = path.parent().unwrap_or(Path::new(""));
        if !self.folders.contains_key(folder) {
            let real = folder.join(".").canonicalize().map_err(|error| Error::file(path, error))?;
            let config = self.nearest(&real)?;
            self.folders.insert(folder.into(), (real, config));
        }
        let (real, config) = &self.folders[folder];
        let mut config = config.for_file(&real.join(path.file_name().unwrap_or_default()));
        config.variants.retain(|variant| self.flags.stage.zip(variant.stage).is_none_or(|(flag, own)| flag == own));
        for variant in &mut config.variants {
            let mut settings = config.settings.clone();
            config::overlay(&mut settings, variant);
            config::overlay(&mut settings, &self.flags);
            *variant = settings;
        }
        config::overlay(&mut config.settings, &self.flags);
        Ok(config)
    }

    /// The shaders of one program with their settings. A file with variants takes the first of each stage.
    pub fn configure(&mut self, shaders: &[Shader]) -> Result<Vec<Shader>> {
        let mut configured = Vec::new();
        for shader in shaders {
            let mut stages = BTreeSet::new();
            let variants = self.config(&shader.path)?.apply(shader);
            configured.extend(variants.into_iter().filter(|variant| stages.insert(variant.settings.stage)));
        }
        Ok(configured)
    }

    fn nearest(&mut self, folder: &Path) -> Result<Arc<Config>> {
        if let Some(forced) = &self.forced {
            return Ok(forced.clone());
        }
        let Some(path) = folder.ancestors().map(|above| above.join(config::FILE_NAME)).find(|path| path.is_file())
        else {
            return Ok(Arc::default());
        };
        if !self.configs.contains_key(&path) {
            let here = std::env::current_dir().unwrap_or_default();
            self.configs.insert(path.clone(), Config::read(path.strip_prefix(here).unwrap_or(&path))?.into());
        }
        Ok(self.configs[&path].clone())
    }
}

impl FileConfig {
    /// The shader in each of its variants.
    pub fn apply(&self, shader: &Shader) -> Vec<Shader> {
        let all = if self.variants.is_empty() { std::slice::from_ref(&self.settings) } else { &self.variants };
        let with = |settings| {
            let mut shader = shader.clone();
            config::overlay(&mut shader.settings, settings);
            shader
        };
        all.iter().map(with).collect()
    }
}
