//! Checks a host's own structs against the blocks that they fill.

mod compare;
mod host;

use std::collections::{BTreeSet, HashMap};

use glisk_syntax::{Diagnostic, File, Span};

use self::compare::{Difference, Pair, plain};
pub use self::host::{HostField, HostFile, HostStruct, HostType, Numbers, Unknown};
use self::host::{Parts, Placer};
use crate::{BlockKind, Member, Reflection, generate};

/// The rules that compare a host with a shader.
pub mod rules {
    glisk_syntax::rules! {
        /// A host struct and its block disagree on an offset, a stride or a size. The usual causes: a `vec3` starts at
        /// a multiple of 16; each column of a `mat3` takes 16 bytes; in `std140`, so does each element of an array; and
        /// a `bool` takes 4. `glisk reflect --verify` finds it, and prints a struct that fits.
        HOST_LAYOUT_MISMATCH = "host-layout-mismatch";
        /// A column-major host matrix, such as glm's or glam's, fills a `row_major` member, or `matCxR` is taken for
        /// rows by columns. Transpose it once or drop `row_major`. Allow this rule if the host does transpose.
        HOST_MATRIX_ORDER = "host-matrix-order";
    }
}

/// How one host struct compares.
#[derive(Debug)]
pub struct Verdict {
    /// The name of the block, or of a struct inside one.
    pub name: String,
    /// The first difference, with a struct that fits as its help.
    pub difference: Option<Diagnostic>,
}

/// What the sources cannot say.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// Whether the host transposes its matrices where it must.
    pub any_order: bool,
    /// Pairs of a name in the shader and the host's name for the same struct.
    pub host_names: &'a [(String, String)],
}

/// Compares each block with the struct of the same name in `host`, which was parsed from `file`. Where the host has
/// none for a block, it looks for the structs inside the block.
pub fn verify(
    reflection: &Reflection,
    host: &HostFile,
    file: &File,
    options: Options,
) -> Result<Vec<Verdict>, Unknown> {
    let by_plain_name = BTreeSet::from_iter(host.types.keys()).into_iter().rev().map(|it| (plain(it), it)).collect();
    let mut verifier = Verifier {
        placer: Placer { file: host, known: HashMap::new() },
        file,
        options,
        by_plain_name,
        verdicts: Vec::new(),
    };
    for block in &reflection.blocks {
        // In OpenGL a uniform buffer must be as large as its block. Other blocks need no padding at their end.
        let size = if block.kind == BlockKind::Uniform && !reflection.vulkan { Size::AtLeast } else { Size::Any };
        verifier.compare(&block.name, &block.members, [0, block.size], size)?;
    }
    Ok(verifier.verdicts)
}

/// How the size of a host struct must compare with the shader's.
enum Size {
    Any,
    AtLeast,
    Stride,
}

struct Verifier<'a> {
    placer: Placer<'a>,
    file: &'a File,
    options: Options<'a>,
    /// Of the host's names that are alike, the first in order.
    by_plain_name: HashMap<String, &'a String>,
    verdicts: Vec<Verdict>,
}

impl Verifier<'_> {
    fn compare(&mut self, name: &str, members: &[Member], [start, size]: [u32; 2], rule: Size) -> Result<(), Unknown> {
        let host = self.placer.file;
        let wanted = self.options.host_names.iter().find(|(own, _)| own == name).map_or(name, |(_, theirs)| theirs);
        let alike = || host.types.get_key_value(*self.by_plain_name.get(&plain(wanted))?);
        let Some((host_name, definition)) = host.types.get_key_value(wanted).or_else(alike) else {
            return members.iter().filter(|member| member.numeric.is_none()).try_for_each(|member| {
                let rule = if member.dimensions.is_empty() { Size::Any } else { Size::Stride };
                self.compare(member.element_type(), &member.members, [member.offset, member.element_size()], rule)
            });
        };
        let placed = self.placer.place(definition, &(0..0), 0)?;
        let at = if let Parts::Struct { at, .. } = &placed.parts { at } else { &(0..0) };
        let pair = Pair { path: name, at, span: Span::NONE, any_order: self.options.any_order };
        let outcome = pair.members(members, start, &placed).and_then(|()| match rule {
            Size::AtLeast if placed.size < size.into() => {
                pair.agree("size", placed.size, size).map_err(|it| Difference {
                    note: Some(
                        "OpenGL needs the padding at the end. Vulkan does not, so for it pass `--target vulkan`",
                    ),
                    ..it
                })
            }
            Size::Stride => pair.agree("array stride", placed.size, size),
            _ => Ok(()),
        });
        let difference = outcome.err().map(|Difference { rule, message, at, member, note }| {
            let mut error = Diagnostic::error(rule, self.file.span(at), message);
            error.notes.extend(note.map(Into::into));
            let fitting = generate::definitions(
                host_name.rsplit(':').next().unwrap_or(host_name),
                members,
                start,
                size,
                host.language,
            );
            error.label(member, "in the shader").help(format!("this fits:\n{}", fitting.trim_end()));
            error
        });
        self.verdicts.push(Verdict { name: name.into(), difference });
        Ok(())
    }
}
