//! `glisk.toml`

use std::path::{Path, PathBuf};

use glisk::{Error, Level, Levels, Result, Settings, Shader};
use globset::{GlobBuilder, GlobSet};
use serde::Deserialize;

use super::commands::find_rule;
use super::inputs::{parse_define, read_text};

pub const FILE_NAME: &str = "glisk.toml";

/// The top level of the file, one `[[files]]` table, or one variant.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Table {
    glob: Strings,
    exclude: Strings,
    stage: Option<String>,
    version: Option<toml::Value>,
    target: Option<String>,
    defines: Strings,
    include: Strings,
    prelude: Strings,
    epilogue: Strings,
    allow: Strings,
    warn: Strings,
    deny: Strings,
    #[serde(rename = "portable-to", alias = "portable_to")]
    portable_to: Option<toml::Value>,
    link: Option<bool>,
    variants: Vec<Table>,
    files: Vec<Table>,
}

/// A list, or its one item.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
pub enum Strings {
    One(String),
    Many(Vec<String>),
}

impl Default for Strings {
    fn default() -> Strings {
        Strings::Many(Vec::new())
    }
}

impl Strings {
    pub fn iter(&self) -> std::slice::Iter<'_, String> {
        match self {
            Strings::One(one) => std::slice::from_ref(one).iter(),
            Strings::Many(many) => many.iter(),
        }
    }
}

/// One table, with its files read and its globs compiled.
struct Section {
    /// Empty when it applies to every file.
    glob: GlobSet,
    /// The suffixes that the globs spell out.
    suffixes: Vec<String>,
    exclude: GlobSet,
    settings: Settings,
    variants: Vec<Settings>,
    link: Option<bool>,
}

/// One `glisk.toml`.
#[derive(Default)]
pub struct Config {
    /// The real path of its folder.
    root: PathBuf,
    sections: Vec<Section>,
}

/// What a configuration says about one file.
#[derive(Default)]
pub struct FileConfig {
    pub settings: Settings,
    /// The settings of each variant.
    pub variants: Vec<Settings>,
    pub link: Option<bool>,
    /// Whether walking a folder passes over it.
    pub excluded: bool,
    /// Whether a `glob` spells out its suffix, which makes it a shader even if that is an unusual one.
    pub named: bool,
}

impl Config {
    pub fn read(path: &Path) -> Result<Config> {
        let folder = path.parent().unwrap_or(Path::new(""));
        let top: Table = toml::from_str(&read_text(path)?).map_err(|error| Error::file(path, error))?;
        let sections = [&top].into_iter().chain(&top.files).map(|table| table.section(folder));
        let sections = sections.collect::<Result<_>>().map_err(|error| Error::file(path, error))?;
        Ok(Config { root: folder.join(".").canonicalize().map_err(|error| Error::file(path, error))?, sections })
    }

    /// `path` is absolute, with no links among its folders.
    pub fn for_file(&self, path: &Path) -> FileConfig {
        let relative = path.strip_prefix(&self.root).unwrap_or(path);
        let mut config = FileConfig::default();
        for section in self.sections.iter().filter(|it| it.glob.is_empty() || it.glob.is_match(relative)) {
            overlay(&mut config.settings, &section.settings);
            if !section.variants.is_empty() {
                config.variants.clone_from(&section.variants);
            }
            config.link = section.link.or(config.link);
            config.named |= section.suffixes.iter().any(|suffix| path.extension().is_some_and(|own| own == &**suffix));
            config.excluded |= relative.ancestors().any(|part| section.exclude.is_match(part));
        }
        config
    }
}

/// Lays `over` on `base`: its single values win, and its lists are added.
pub fn overlay(base: &mut Settings, over: &Settings) {
    base.stage = over.stage.or(base.stage);
    base.version = over.version.or(base.version);
    base.target = over.target.or(base.target);
    base.defines.retain(|(name, _)| over.defines.iter().all(|(other, _)| other != name));
    base.defines.extend_from_slice(&over.defines);
    base.include_folders.splice(..0, over.include_folders.iter().cloned());
    base.preludes.extend_from_slice(&over.preludes);
    base.epilogues.extend_from_slice(&over.epilogues);
    base.levels.0.extend_from_slice(&over.levels.0);
    base.portable_to = over.portable_to.or(base.portable_to);
}

/// The levels from one table or one command line: the rules to warn of, to deny and to allow. A rule's own name wins
/// over a group.
pub fn levels(names: [&[String]; 3]) -> Result<Levels> {
    let each = names.into_iter().zip([Level::Warn, Level::Deny, Level::Allow]);
    let all = each.flat_map(|(names, level)| names.iter().map(move |name| (name.clone(), level)));
    let (groups, rules): (Vec<_>, Vec<_>) = all.partition(|(name, _)| Levels::GROUPS.contains(&name.as_str()));
    rules.iter().try_for_each(|(name, _)| find_rule(name).map(drop))?;
    // `warnings` takes in the rules that are turned on beside it.
    let (warned, rest): (Vec<_>, Vec<_>) = rules.into_iter().partition(|&(_, level)| level == Level::Warn);
    let (denied, groups): (Vec<_>, Vec<_>) =
        groups.into_iter().partition(|group| *group == ("warnings".into(), Level::Deny));
    Ok(Levels([groups, warned, denied, rest].concat()))
}

impl Table {
    fn section(&self, folder: &Path) -> Result<Section> {
        Ok(Section {
            glob: globs(&self.glob)?,
            suffixes: self.glob.iter().filter_map(|glob| Some(glob.rsplit_once('.')?.1.into())).collect(),
            exclude: globs(&self.exclude)?,
            settings: self.settings(folder)?,
            variants: self.variants.iter().map(|variant| variant.settings(folder)).collect::<Result<_>>()?,
            link: self.link,
        })
    }

    fn settings(&self, folder: &Path) -> Result<Settings> {
        let text = |value: &toml::Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        let read = |paths: &Strings| paths.iter().map(|path| Shader::read(folder.join(path))).collect::<Result<_>>();
        let defines = self.defines.iter().map(|text| parse_define(text).map_err(Error::Invalid));
        Ok(Settings {
            stage: parse(&self.stage)?,
            version: parse(&self.version.as_ref().map(text))?,
            target: parse(&self.target)?,
            defines: defines.collect::<Result<_>>()?,
            include_folders: self.include.iter().map(|path| folder.join(path)).collect(),
            preludes: read(&self.prelude)?,
            epilogues: read(&self.epilogue)?,
            levels: levels([&self.warn, &self.deny, &self.allow].map(|names| names.iter().as_slice()))?,
            portable_to: parse(&self.portable_to.as_ref().map(text))?,
            ..Settings::default()
        })
    }
}

fn parse<T: std::str::FromStr<Err = String>>(text: &Option<String>) -> Result<Option<T>> {
    text.as_deref().map(str::parse).transpose().map_err(Error::Invalid)
}

/// As in `.gitignore`, a pattern with no `/` matches in every folder.
fn globs(patterns: &Strings) -> Result<GlobSet> {
    let glob = |pattern: &String| {
        let pattern = pattern.trim_end_matches('/');
        let anchored =
            if pattern.contains('/') { pattern.trim_start_matches("./").into() } else { format!("**/{pattern}") };
        GlobBuilder::new(anchored.trim_start_matches('/')).literal_separator(true).build()
    };
    let globs: Result<Vec<_>, _> = patterns.iter().map(glob).collect();
    globs.and_then(GlobSet::new).map_err(|error| Error::Invalid(error.to_string()))
}
