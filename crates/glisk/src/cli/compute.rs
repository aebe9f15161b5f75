//! Loads a compute shader, with its buffers and images.

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::{Path, PathBuf};

use glisk::sema::{self, Opaque, OpaqueUniform};
use glisk::{Buffer, Error, Format, Program, Resource, Result, Stage, Texture, TextureKind};

use super::block_data::Shape;
use super::inputs::{Project, SourceArgs, read_shader};
use super::values::{ValueArgs, parse_path};
use super::{output, texture};

// What `run` and `debug` give a compute shader.
#[derive(clap::Args)]
pub struct ComputeArgs {
    /// How many workgroups to run
    #[arg(long, value_name = "X,Y,Z", default_value = "1", value_parser = parse_counts)]
    pub groups: [u32; 3],
    /// Fills a block from a .npy, .json or raw file; zeros:N gives it N array elements of zeroes
    #[arg(long, value_name = "NAME=PATH", value_parser = parse_path)]
    pub buffer: Vec<(String, String)>,
    /// Fills an image from a picture, or given WxH or WxHxD, with zeroes
    #[arg(long, value_name = "NAME=PATH", value_parser = parse_path)]
    image: Vec<(String, String)>,
    /// The blocks and images that are saved afterwards.
    #[arg(skip)]
    pub saved: Vec<String>,
}

/// A compute shader with its resources bound.
pub struct Job {
    pub program: Program,
    pub buffers: BTreeMap<String, Buffer>,
    pub images: BTreeMap<String, Texture>,
}

fn parse_counts(text: &str) -> Result<[u32; 3], String> {
    match text.split([',', 'x']).map(|count| count.trim().parse()).collect::<Result<Vec<u32>, _>>().as_deref() {
        Ok(&[x]) => Ok([x, 1, 1]),
        Ok(&[x, y]) => Ok([x, y, 1]),
        Ok(&[x, y, z]) => Ok([x, y, z]),
        _ => Err("expected one to three whole numbers, as in 64,64".into()),
    }
}

impl ComputeArgs {
    pub fn load(
        &self,
        files: &[PathBuf],
        values: &ValueArgs,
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
        values.bind_textures(&mut program, Path::new(""))?;
        let images = bind_images(self, &interface, &mut program)?;
        let buffers = bind_buffers(self, &interface, &images, &mut program)?;
        values.set.iter().try_for_each(|(name, values)| program.set_uniform(name, values))?;
        Ok(Job { program, buffers, images })
    }
}

/// Finds a block by its name, its instance's name, or that of its only member. Gives it with its own name, and any
/// index that followed.
pub fn find_block<'a>(interface: &'a sema::Program, name: &str) -> Result<(Shape<'a>, String)> {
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

/// The image uniforms, each with the kind and the format of a texture that fits it.
pub fn images(interface: &sema::Program) -> Vec<(&OpaqueUniform, TextureKind, Format)> {
    let image = |uniform: &OpaqueUniform| {
        let Opaque::Image(ty) = uniform.opaque else { return None };
        let declared = uniform.format.and_then(|format| Format::from_name(format.name()));
        Some((ty.into(), declared.unwrap_or(texture::widest_format(ty.scalar))))
    };
    interface.opaques.iter().filter_map(|it| image(it).map(|(kind, format)| (it, kind, format))).collect()
}

fn bind_images(
    args: &ComputeArgs,
    interface: &sema::Program,
    program: &mut Program,
) -> Result<BTreeMap<String, Texture>> {
    let (all, mut images) = (images(interface), BTreeMap::new());
    let names = Vec::from_iter(all.iter().map(|(uniform, ..)| uniform.name.clone()));
    for (name, source) in &args.image {
        let found = all.iter().find(|(uniform, ..)| uniform.name == *name);
        let &(_, kind, format) = found.ok_or_else(|| Error::unknown("image", name, &names))?;
        let image = match parse_counts(source) {
            Ok(size) => Texture::new(kind, format, size, 1)?,
            Err(_) => texture::read(source.as_ref(), kind, texture::Usage::Image(format))?,
        };
        program.set_image(name, &image)?;
        images.insert(name.clone(), image);
    }
    match args.saved.iter().find(|&name| names.contains(name) && !images.contains_key(name)) {
        Some(name) => Err(Error::Unbound { kind: Resource::Image, name: name.clone(), all: names }),
        None => Ok(images),
    }
}
