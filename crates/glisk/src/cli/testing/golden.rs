//! Golden-image tests: pictures that must stay as they are.

use std::path::{Path, PathBuf};

use clap::Parser;
use glisk::{Device, Error, Result};
use rayon::prelude::*;

use super::report::Record;
use super::{Options, findings, parse_flags, record};
use crate::cli::debugging::difference::Difference;
use crate::cli::debugging::sanitize::Sanitizers;
use crate::cli::inputs::read_text;
use crate::cli::picture_reader::read_picture;
use crate::cli::scene::{Changes, DrawingArgs};
use crate::cli::{output, picture};

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    picture: Vec<Picture>,
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Picture {
    /// What would follow `glisk render`.
    render: String,
    expected: PathBuf,
    /// How far a channel may be off, of 255.
    #[serde(default)]
    tolerance: u8,
}

#[derive(Parser)]
#[command(name = "render", no_binary_name = true)]
struct Render {
    #[command(flatten)]
    drawing: DrawingArgs,
}

pub fn is_golden_test(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name == "golden.toml" || name.ends_with(".golden.toml")
}

pub fn run(path: &Path, options: Options) -> Result<Vec<Record>> {
    let file: File = toml::from_str(&read_text(path)?).map_err(|error| Error::file(path, error))?;
    let name = |picture: &Picture| format!("{}::{}", path.display(), picture.expected.display());
    Ok(file.picture.par_iter().map(|picture| record(name(picture), || picture.test(path, options))).collect())
}

impl Picture {
    fn test(&self, file: &Path, options: Options) -> Result<Option<String>> {
        let folder = file.parent().unwrap_or(Path::new(""));
        let expected = folder.join(&self.expected);
        if !crate::cli::inputs::has_suffix(&expected, "png") {
            return Err(Error::file(file, "an expected picture must be a .png"));
        }
        let Render { mut drawing } = parse_flags(&self.render)?;
        drawing.scene.move_to(folder);
        drawing.source.move_to(folder);

        let (mut device, mut sanitizers) = (Device::new(options.device)?, Sanitizers::default());
        let mut prepare = |_, program: &mut glisk::Program| {
            drawing.precision.apply(program);
            if options.sanitize {
                sanitizers.attach(program, [0; 2]);
            }
        };
        let actual = drawing.player(&mut device, Changes::to_programs(None, &mut prepare))?.last(|| {})?;
        let stored = expected.exists().then(|| read_picture(&expected)).filter(|read| read.is_ok() || !options.update);
        let stored = stored.transpose()?.map(|stored| stored.flipv().into_rgba8());
        let is_same_size = |stored: &image::RgbaImage| [stored.width(), stored.height()] == actual.size();
        let difference = stored
            .as_ref()
            .filter(|it| is_same_size(it))
            .map(|it| Difference::new(actual.size(), it, &actual.read_rgba8()));
        let problem = match &difference {
            Some(difference) if difference.count(self.tolerance) == 0 => return Ok(findings(&sanitizers)),
            _ if options.update => {
                std::fs::create_dir_all(expected.parent().unwrap_or(folder))
                    .map_err(|error| Error::file(&expected, error))?;
                picture::save(&expected, &actual)?;
                output::eprint(&format!("updated {}\n", expected.display()));
                return Ok(findings(&sanitizers));
            }
            Some(difference) => difference.summary(self.tolerance),
            None if stored.is_some() => "the picture has another size".into(),
            None => format!("{} does not exist", expected.display()),
        };
        let saved = picture::failure_path(options.pictures, &expected)?;
        let [actual_path, difference_path] =
            ["actual.png", "difference.png"].map(|suffix| saved.with_extension(suffix));
        picture::save(&actual_path, &actual)?;
        difference.map(|difference| difference.save(&difference_path)).transpose()?;
        Ok(Some(format!("{problem}\nsee {}; `--update` accepts it", actual_path.display())))
    }
}
