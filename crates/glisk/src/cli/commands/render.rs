//! `glisk render`

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use glisk::{Error, Format, Program, Result, Scene, Surface};

use crate::cli::animation::Animation;
use crate::cli::debugging::difference::Difference;
use crate::cli::debugging::precision::{self, Precision};
use crate::cli::debugging::sanitize::Sanitizers;
use crate::cli::picture::{self, Codec};
use crate::cli::running::{Renderer, RunArgs};
use crate::cli::scene::{Changes, DrawingArgs, Player};
use crate::cli::{Status, output};

#[derive(clap::Args)]
pub struct Args {
    /// The picture: .png, .jpg, .exr, .gif or .apng; with %04d in its name, a file for each frame [default: the
    /// last file's stem, with .png]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Reports undefined results, and where each NaN in the picture comes from
    #[arg(long)]
    sanitize: bool,
    /// Saves a picture that marks the pixels with findings
    #[arg(long, value_name = "PATH", requires = "sanitize")]
    marks: Option<PathBuf>,
    /// Also draws the picture on the system's OpenGL driver, and says where the two differ
    #[arg(long, value_name = "gpu", value_parser = ["gpu"], hide_possible_values = true)]
    compare: Option<String>,
    /// Saves how the picture differs: from the driver's with --compare, or with --precision mobile from full
    /// precision, where it also finds what must be highp
    #[arg(long, value_name = "PATH")]
    difference: Option<PathBuf>,
    /// How to print errors, warnings and findings
    #[arg(long, value_enum, default_value_t)]
    pub format: output::Format,
    #[command(flatten)]
    drawing: DrawingArgs,
    #[command(flatten)]
    running: RunArgs,
}

pub fn run(args: Args) -> Result<Status> {
    let drawing = &args.drawing;
    if args.difference.is_some() && drawing.precision != Precision::Mobile && args.compare.is_none() {
        return Err(Error::Invalid("--difference needs --precision mobile or --compare gpu".into()));
    }
    for path in args.marks.iter().chain(&args.difference) {
        Codec::of(path).and_then(|_| output::check_writable(path))?;
    }
    let (mut device, mut sanitizers) = (
        args.running.renderer(args.sanitize || args.compare.is_some() || drawing.precision == Precision::Mobile)?,
        Sanitizers::default(),
    );
    let marked = args.marks.as_ref().map(|_| drawing.scene.pass_sizes()).transpose()?;
    let mut prepare = |pass: usize, program: &mut Program| {
        drawing.precision.apply(program);
        if args.sanitize {
            sanitizers.attach(program, marked.as_ref().map_or([0; 2], |sizes| sizes[pass]));
        }
    };
    let (last, zeroes) = draw_and_save(&args, &mut device, Changes::to_programs(Some(args.format), &mut prepare))?;
    args.marks.as_ref().map(|path| sanitizers.save_marks(path, &last)).transpose()?;
    let status = sanitizers.print(args.format);
    if args.format == output::Format::Human && !zeroes.is_empty() && (status == Status::Fault || is_black(&last)) {
        output::eprint(&format!("note: these uniforms are 0, and --set gives them values: {}\n", zeroes.join(", ")));
    }
    if args.compare.is_some() {
        return Ok(status.max(compare(&args, &last)?));
    }
    let Some(path) = &args.difference else { return Ok(status) };
    let device = RefCell::new(device);
    let draw = |prepare: &mut dyn FnMut(usize, &mut Program)| {
        drawing.player(&mut *device.borrow_mut(), Changes::to_programs(None, prepare))?.last(|| {})
    };
    Ok(status.max(precision::report(&last, path, args.format, draw)?))
}

/// Draws the last frame again on the driver, and reports how it differs from `own`.
fn compare(args: &Args, own: &Surface) -> Result<Status> {
    /// Drivers may round a few of the last bits differently.
    const TOLERANCE: u8 = 2;
    let other = args.drawing.player(&mut Renderer::gpu()?, Changes::to_programs(None, &mut |_, _| {}))?.last(|| {})?;
    let difference = Difference::new(own.size(), &own.read_rgba8(), &other.read_rgba8());
    args.difference.as_ref().map(|path| difference.save(path)).transpose()?;
    let place = difference.worst().map(|[x, y]| format!(", at pixel {x},{y}")).unwrap_or_default();
    output::eprint(&format!("{}{place}\n", difference.summary(TOLERANCE)));
    Ok(if difference.is_visible() { Status::Fault } else { Status::Success })
}

/// Gives the last frame, and the uniforms that were left at zero.
fn draw_and_save(args: &Args, device: &mut Renderer, changes: Changes) -> Result<(Surface, Vec<String>)> {
    let DrawingArgs { scene, frames, source, .. } = &args.drawing;
    let last_stem = scene.files.last().and_then(|path| path.file_stem()).filter(|&stem| stem != "-");
    let usual_path = || Path::new(last_stem.unwrap_or("out".as_ref())).with_added_extension("png");
    let path = args.output.clone().unwrap_or_else(usual_path);
    let (codec, numbered) = (Codec::of(&path)?, Numbered::new(&path));
    output::check_writable(&numbered.as_ref().map_or_else(|| path.clone(), |name| name.of(frames.start)))?;
    let loaded = scene.load(source, if codec == Codec::Exr { Format::Rgba32F } else { Format::Rgba8 }, changes)?;
    let is_at_path = |texture: &PathBuf| output::is_same_file(texture, &path);
    if args.output.is_none() && loaded.textures.iter().any(is_at_path) {
        return Err(Error::file(&path, "the picture would replace this texture; give it a name with -o"));
    }
    let zeroes = zero_uniforms(&loaded.scene);
    let clock = args.drawing.clock(if codec.is_animated() { 25.0 } else { 60.0 });

    let frames = if numbered.is_some() || codec.is_animated() { frames.clone() } else { frames.end - 1..frames.end };
    let threads = if let Renderer::Cpu(device) = device { device.threads() } else { 1 };
    let (mut player, mut last) = (Player::new(loaded.scene, device, clock, frames.clone()), None);
    let mut draw = |index| player.frame(frames.start + index).inspect(|picture| last = Some(picture.clone()));
    let animation = Animation { size: loaded.size, frames: frames.len() as u32, rate: clock.rate, threads };
    match numbered {
        Some(name) => animation.save_each(|index| name.of(frames.start + index), draw)?,
        None if codec.is_animated() => animation.save(&path, draw)?,
        None => picture::save(&path, &draw(0)?)?,
    }
    Ok((last.expect("a range of frames is never empty"), zeroes))
}

/// Looks at a grid of pixels, which is enough for a hint.
fn is_black(picture: &Surface) -> bool {
    let [columns, rows] = picture.size().map(|side| (0..side).step_by(side.div_ceil(64) as usize));
    let mut pixels = rows.flat_map(|y| columns.clone().filter_map(move |x| picture.pixel(x, y)));
    pixels.all(|pixel| pixel[..3] == [0.0; 3])
}

/// Those that a shader uses and nothing has set: away from the real host, the commonest cause of a NaN or a black
/// picture.
fn zero_uniforms(scene: &Scene) -> Vec<String> {
    let mut names = BTreeSet::new();
    for pass in scene.passes() {
        let used = pass.program.interface().uniforms.iter().filter(|uniform| uniform.used);
        let used = BTreeSet::from_iter(used.map(|uniform| &uniform.name));
        for (name, _) in pass.program.uniforms().into_iter().filter(|(name, _)| used.contains(name)) {
            let is_zero = pass.program.uniform(&name).is_some_and(|values| values.iter().all(|&value| value == 0.0));
            if is_zero && !pass.roles.contains_key(&name) && !scene.fills_in(&name) {
                names.insert(format!("`{name}`"));
            }
        }
    }
    Vec::from_iter(names)
}

/// A path with `%d` or `%04d` where the frame's number goes.
struct Numbered<'a> {
    before: &'a str,
    width: usize,
    after: &'a str,
}

impl Numbered<'_> {
    fn new(path: &Path) -> Option<Numbered<'_>> {
        let (before, rest) = path.to_str()?.rsplit_once('%')?;
        let (digits, after) = rest.split_once('d')?;
        let width = if digits.is_empty() { 0 } else { digits.strip_prefix('0')?.parse::<u8>().ok()?.into() };
        Some(Numbered { before, width, after })
    }

    fn of(&self, frame: u32) -> PathBuf {
        let Numbered { before, width, after } = self;
        format!("{before}{frame:0width$}{after}").into()
    }
}
