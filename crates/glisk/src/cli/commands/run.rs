//! `glisk run`

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::{Path, PathBuf};

use glisk::sema::{self, Opaque, OpaqueUniform};
use glisk::{Buffer, Device, Error, Format, Program, Result, Stage, Surface, Texture, TextureKind};

use crate::cli::block_data::Shape;
use crate::cli::debugging::sanitize::Sanitizers;
use crate::cli::inputs::{Project, SourceArgs, read_shader};
use crate::cli::running::{Progress, RunArgs, parse_named, parse_values};
use crate::cli::scene::{Source, parse_size};
use crate::cli::{Status, output, picture, texture};

#[derive(clap::Args)]
pub struct Args {
    /// The compute shader, or - for standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    compute: ComputeArgs,
    /// Gives a sampler a picture, as for render
    #[arg(long, value_name = "NAME=PATH", value_parser = parse_path)]
    texture: Vec<(String, String)>,
    /// Sets a uniform, as in scale=2
    #[arg(long, value_name = "NAME=VALUES", value_parser = |text: &str| parse_named(text, parse_values))]
    set: Vec<(String, Vec<f64>)>,
    /// Afterwards writes a block to a .npy, .json or raw file (- prints JSON), or an image to a picture
    #[arg(long, value_name = "NAME=PATH", value_parser = parse_path)]
    save: Vec<(String, String)>,
    /// Reports undefined results, data races among them
    #[arg(long)]
    sanitize: bool,
    /// How to print errors, warnings and findings
    #[arg(long, value_enum, default_value_t)]
    pub format: output::Format,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    running: RunArgs,
}

// What `run` and `debug` give a compute shader.
#[derive(clap::Args)]
pub struct ComputeArgs {
    /// How many workgroups to run
    #[arg(long, value_name = "X,Y,Z", default_value = "1", value_parser = parse_groups)]
    pub groups: [u32; 3],
    /// Fills a block from a .npy, .json or raw file; zeros:N gives it N array elements of zeroes
    #[arg(long, value_name = "NAME=PATH", value_parser = parse_path)]
    pub buffer: Vec<(String, String)>,
    /// Fills an image from a picture, or given WxH, with zeroes
    #[arg(long, value_name = "NAME=PATH", value_parser = parse_path)]
    image: Vec<(String, String)>,
    /// The blocks and images that are saved afterwards.
    #[arg(skip)]
    pub saved: Vec<String>,
}

/// A compute shader with its resources bound.
pub struct Job {
    pub program: Program,
    buffers: BTreeMap<String, Buffer>,
    images: BTreeMap<String, Texture>,
}

fn parse_path(text: &str) -> Result<(String, String), String> {
    parse_named(text, |path| Ok(path.into()))
}

fn parse_groups(text: &str) -> Result<[u32; 3], String> {
    match text.split([',', 'x']).map(|count| count.trim().parse()).collect::<Result<Vec<u32>, _>>().as_deref() {
        Ok(&[x]) => Ok([x, 1, 1]),
        Ok(&[x, y]) => Ok([x, y, 1]),
        Ok(&[x, y, z]) => Ok([x, y, z]),
        _ => Err("expected one to three whole numbers, as in 64,64".into()),
    }
}

pub fn run(mut args: Args) -> Result<Status> {
    let (mut device, mut sanitizers) = (Device::new(args.running.options()?)?, Sanitizers::default());
    for path in args.save.iter().map(|(_, path)| Path::new(path)) {
        if args.files.iter().any(|shader| output::is_same_file(shader, path)) {
            return Err(Error::file(path, "--save would replace this shader"));
        }
        output::check_writable(path)?;
    }
    args.compute.saved = args.save.iter().map(|(name, _)| name.clone()).collect();
    let Job { mut program, buffers, images } =
        args.compute.load(&args.files, &args.texture, &args.set, &args.source, Some(args.format))?;
    if args.sanitize {
        sanitizers.attach(&mut program, [0; 2]);
    }
    let progress = Progress::new(1);
    progress.follow(&mut device, 0);
    program.dispatch(&mut device, args.compute.groups)?;
    drop(progress);
    for (name, path) in &args.save {
        match images.get(name) {
            Some(image) => picture::save(path.as_ref(), &Surface::from_texture(image, 0)?)?,
            None => {
                let (shape, name) = find_block(program.interface(), name)?;
                shape.write(path.as_ref(), &buffers[&name])?;
            }
        }
    }
    Ok(sanitizers.print(args.format))
}

impl ComputeArgs {
    pub fn load(
        &self,
        files: &[PathBuf],
        textures: &[(String, String)],
        uniforms: &[(String, Vec<f64>)],
        source: &SourceArgs,
        warnings: Option<output::Format>,
    ) -> Result<Job> {
        let shaders: Vec<_> = files.iter().map(|path| read_shader(path)).collect::<Result<_>>()?;
        let mut program = Program::link(&Project::new(source)?.configure(&shaders)?)?;
        warnings.inspect(|&format| output::print_report(program.warnings(), format));
        let interface = program.interface().clone();
        if interface.stage(Stage::Compute).is_none() {
            return Err(Error::Invalid("this needs a compute shader; `glisk render` draws the other stages".into()));
        }
        let images = bind_textures(self, textures, &interface, &mut program)?;
        let buffers = bind_buffers(self, &interface, &images, &mut program)?;
        uniforms.iter().try_for_each(|(name, values)| program.set_uniform(name, values))?;
        Ok(Job { program, buffers, images })
    }
}

/// Finds a block by its name, its instance's name, or that of its only member. Gives it with its own name, and any
/// index that followed.
fn find_block<'a>(interface: &'a sema::Program, name: &str) -> Result<(Shape<'a>, String)> {
    let (base, index) = name.split_at(name.find('[').unwrap_or(name.len()));
    let variables = || interface.stages.iter().flat_map(|stage| stage.module.variables.iter());
    let instance = |block: &sema::Block| {
        variables().any(|(_, it)| it.name == base && interface.types.innermost(it.ty) == block.ty)
    };
    let only_member = |block: &sema::Block| matches!(interface.types.as_struct(block.ty).map(|it| &it.members[..]), Some([only]) if only.name == base);
    let blocks = || interface.blocks.iter();
    let block =
        blocks().find(|block| block.name == base).or_else(|| blocks().find(|it| instance(it) || only_member(it)));
    let block = block.ok_or_else(|| Error::unknown("block", name, blocks().map(|block| &block.name)))?;
    Ok((Shape::new(block, &interface.types), format!("{}{index}", block.name)))
}

/// A block that is only saved starts as zeroes, if its size is fixed. So do atomic counters.
fn bind_buffers(
    args: &ComputeArgs,
    interface: &sema::Program,
    images: &BTreeMap<String, Texture>,
    program: &mut Program,
) -> Result<BTreeMap<String, Buffer>> {
    let mut buffers = BTreeMap::new();
    for (name, source) in &args.buffer {
        let (shape, name) = find_block(interface, name)?;
        let buffer = match source.strip_prefix("zeros:").map(str::parse) {
            Some(Ok(elements)) => shape.zeroes(elements)?,
            Some(Err(_)) => {
                return Err(Error::Invalid(format!("`{source}` needs a number of elements after `zeros:`")));
            }
            None => shape.read(source.as_ref())?,
        };
        buffers.insert(name, buffer);
    }
    for name in args.saved.iter().filter(|name| !images.contains_key(*name)) {
        let (shape, name) = find_block(interface, name)?;
        if let Entry::Vacant(free) = buffers.entry(name.clone()) {
            if shape.has_open_array() {
                return Err(Error::Invalid(format!(
                    "the array in `{name}` needs a length: add --buffer {name}=zeros:N"
                )));
            }
            free.insert(shape.zeroes(0)?);
        }
    }
    let counters = || interface.opaques.iter().filter(|uniform| uniform.opaque == Opaque::AtomicCounter);
    let size = counters().map(|counter| counter.offset as usize + 4).max().unwrap_or(0);
    for counter in counters() {
        program.set_counters(counter.binding.unwrap_or(0), &Buffer::zeroed(size)?);
    }
    buffers.iter().try_for_each(|(name, buffer)| program.set_buffer(name, buffer))?;
    Ok(buffers)
}

/// Binds samplers and images, and gives the images.
fn bind_textures(
    args: &ComputeArgs,
    textures: &[(String, String)],
    interface: &sema::Program,
    program: &mut Program,
) -> Result<BTreeMap<String, Texture>> {
    let find = |what, name: &str| -> Result<(&OpaqueUniform, _)> {
        let all = interface.opaques.iter().filter_map(|uniform| match (what, uniform.opaque) {
            ("sampler", Opaque::Sampler(ty) | Opaque::Texture(ty)) | ("image", Opaque::Image(ty)) => {
                Some((uniform, TextureKind::from(ty)))
            }
            _ => None,
        });
        let found = all.clone().find(|(uniform, _)| uniform.name == name);
        found.ok_or_else(|| Error::unknown(what, name, all.map(|(uniform, _)| &uniform.name)))
    };
    for (name, text) in textures {
        let ((_, kind), (source, sampler)) = (find("sampler", name)?, Source::parse(text, &[], Path::new("")));
        source.texture(kind)?.map(|texture| program.set_texture(name, &texture, sampler)).transpose()?;
    }
    let mut images = BTreeMap::new();
    for (name, source) in &args.image {
        let (uniform, kind) = find("image", name)?;
        let format = uniform.format.and_then(|format| Format::from_name(format.name())).unwrap_or(Format::Rgba32F);
        let image = match parse_size(source) {
            Ok([width, height]) => Texture::new(kind, format, [width, height, 1], 1)?,
            Err(_) => texture::read(source.as_ref(), kind, Some(format))?,
        };
        program.set_image(name, &image)?;
        images.insert(name.clone(), image);
    }
    Ok(images)
}
