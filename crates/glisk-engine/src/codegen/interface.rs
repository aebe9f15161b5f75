//! How the outputs of one stage are laid out in records, and found there by the next.

use std::ops::Range;

use glisk_ir::flat_layout;
use glisk_sema::{
    BuiltinVariable, Field, Interpolation, Layout, LinkedStage, Parts, Qualifiers, Storage, Type, Types, Variable,
    VariableId,
};
use glisk_syntax::Stage;
use rustc_hash::FxHashMap;

use crate::Placement;
use crate::raster::VertexFormat;

/// What ties an input to an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Name {
    /// A user's output, in the stage that writes it.
    Variable(VariableId),
    Builtin(BuiltinVariable),
}

/// Where a patch's record has its outer and then its inner levels.
pub const TESS_LEVELS: Range<usize> = 0..6;

/// A byte offset past the end of any buffer of records, for what nobody wrote: it reads as zero.
const NOWHERE: u32 = 1 << 31;

/// The words that each output takes, in a vertex's or a patch's record.
#[derive(Debug, Default)]
pub struct Record {
    places: FxHashMap<Name, Range<u32>>,
    /// A multiple of 4.
    pub stride: u32,
}

/// The records that a stage writes.
#[derive(Debug, Default)]
pub struct Interface {
    pub vertex: Record,
    pub patch: Record,
    pub format: VertexFormat,
}

/// The type of a variable for one vertex.
pub fn vertex_type(types: &Types, variable: &Variable) -> Type {
    types.as_array(variable.ty).filter(|_| variable.per_vertex).map_or(variable.ty, |(element, _)| element)
}

/// The parts of a variable that have places of their own: the members of a built-in block, or else all of it.
/// `user` is the name of a variable that is not built in.
pub fn parts(types: &Types, variable: &Variable, user: Option<VariableId>) -> Vec<(Option<Name>, Type)> {
    let ty = vertex_type(types, variable);
    match builtin_members(types, ty) {
        Some(members) => members.iter().map(|member| (member.builtin.map(Name::Builtin), member.ty)).collect(),
        None => vec![(variable.builtin.map(Name::Builtin).or(user.map(Name::Variable)), ty)],
    }
}

fn builtin_members(types: &Types, ty: Type) -> Option<&[glisk_sema::Member]> {
    types.as_struct(ty).map(|block| &block.members[..]).filter(|members| members.iter().any(|m| m.builtin.is_some()))
}

/// The output that feeds one of a stage's inputs.
pub fn source(stage: &LinkedStage, input: VariableId) -> Option<VariableId> {
    stage.varyings.iter().find(|varying| varying.input == input)?.output
}

/// The qualifiers that apply to each flat scalar of a variable.
pub fn scalar_qualifiers(types: &Types, variable: &Variable) -> Vec<Qualifiers> {
    let count = types.scalar_count(variable.ty) as usize;
    let Some(block) = types.as_struct(types.innermost(variable.ty)).filter(|definition| definition.is_block) else {
        return vec![variable.qualifiers; count];
    };
    let members =
        block.members.iter().flat_map(|m| std::iter::repeat_n(m.qualifiers, types.scalar_count(m.ty) as usize));
    members.cycle().take(count).collect()
}

/// The kind of each flat scalar of a type, and its first word when they are packed.
pub fn flat_scalars(types: &Types, ty: Type) -> impl Iterator<Item = (glisk_ops::Kind, u32)> + use<> {
    let scalars = Placement::new(types, ty, &flat_layout(types, ty)).scalars();
    scalars.into_iter().map(|(scalar, offset)| (scalar.kind(), offset / 4))
}

impl Record {
    pub fn words(&self, name: Option<Name>) -> Option<Range<u32>> {
        self.places.get(&name?).cloned()
    }

    pub fn builtin(&self, builtin: BuiltinVariable) -> Option<Range<u32>> {
        self.words(Some(Name::Builtin(builtin)))
    }

    /// Where a variable that lives in these records starts, in words, and where its parts are from there.
    pub fn layout(&self, types: &Types, variable: &Variable, user: Option<VariableId>) -> (u32, Layout) {
        let field = |(name, ty)| Field {
            offset: self.words(name).map_or(NOWHERE, |words| 4 * words.start),
            layout: flat_layout(types, ty),
        };
        let mut fields: Vec<_> = parts(types, variable, user).into_iter().map(field).collect();
        let stride = 4 * self.stride;
        let Field { offset, layout } = match builtin_members(types, vertex_type(types, variable)) {
            Some(_) => Field { offset: 0, layout: Layout { size: stride, align: 4, parts: Parts::Struct(fields) } },
            None => fields.swap_remove(0),
        };
        if !variable.per_vertex {
            return (offset / 4, layout);
        }
        let size = stride * types.dimensions(variable.ty).next().unwrap_or(1);
        (offset / 4, Layout { size, align: 4, parts: Parts::Array { stride, element: Box::new(layout) } })
    }

    fn starting_with(builtins: &[(BuiltinVariable, Range<u32>)], stride: usize) -> Self {
        let places = builtins.iter().map(|(builtin, words)| (Name::Builtin(*builtin), words.clone())).collect();
        Self { places, stride: stride as u32 }
    }
}

impl Interface {
    /// Leaves out a user's outputs that nothing reads.
    pub fn new(types: &Types, stage: &LinkedStage, next: Option<&LinkedStage>) -> Self {
        use BuiltinVariable::{Position, TessLevelInner, TessLevelOuter};
        let mut vertex = Record::starting_with(&[(Position, 0..4)], VertexFormat::VARYINGS);
        let mut patch = Record::starting_with(&[(TessLevelOuter, 0..4), (TessLevelInner, 4..6)], TESS_LEVELS.end);
        let is_control = stage.module.stage == Stage::TessControl;
        let is_read =
            |id| next.is_some_and(|n| n.varyings.iter().any(|v| v.output == Some(id) && n.module[v.input].is_used()));
        for (id, variable) in stage.module.variables.iter().filter(|(_, v)| v.storage == Storage::Output && v.is_used())
        {
            let record = if is_control && !variable.per_vertex { &mut patch } else { &mut vertex };
            for (name, ty) in parts(types, variable, (is_control || is_read(id)).then_some(id)) {
                let Some(name) = name.filter(|name| !record.places.contains_key(name)) else { continue };
                let start = record.stride;
                record.stride += flat_layout(types, ty).size / 4;
                record.places.insert(name, start..record.stride);
            }
        }
        [&mut vertex, &mut patch].into_iter().for_each(|record| record.stride = record.stride.next_multiple_of(4));
        let fragment = next.filter(|next| next.module.stage == Stage::Fragment);
        Self { format: vertex_format(types, &vertex, fragment), vertex, patch }
    }
}

fn vertex_format(types: &Types, record: &Record, fragment: Option<&LinkedStage>) -> VertexFormat {
    let words = |builtin| record.builtin(builtin).map(|words| words.start as usize..words.end as usize);
    let word = |builtin| words(builtin).map(|words| words.start);
    VertexFormat {
        stride: record.stride as usize,
        point_size: word(BuiltinVariable::PointSize),
        layer: word(BuiltinVariable::Layer),
        viewport: word(BuiltinVariable::ViewportIndex),
        clip_vertex: word(BuiltinVariable::ClipVertex),
        clip_distances: words(BuiltinVariable::ClipDistance).unwrap_or_default(),
        cull_distances: words(BuiltinVariable::CullDistance).unwrap_or_default(),
        no_perspective: fragment.map(|fragment| no_perspective(types, record, fragment)).unwrap_or_default(),
    }
}

/// The outputs that a fragment input reads: those for front faces and for back faces.
pub fn fragment_sources(stage: &LinkedStage, input: VariableId) -> [Option<Name>; 2] {
    use BuiltinVariable::{BackColor, BackSecondaryColor, Color, FrontColor, FrontSecondaryColor, SecondaryColor};
    match stage.module[input].builtin {
        Some(Color) => [FrontColor, BackColor].map(|builtin| Some(Name::Builtin(builtin))),
        Some(SecondaryColor) => [FrontSecondaryColor, BackSecondaryColor].map(|builtin| Some(Name::Builtin(builtin))),
        builtin => [builtin.map(Name::Builtin).or(source(stage, input).map(Name::Variable)); 2],
    }
}

fn no_perspective(types: &Types, record: &Record, fragment: &LinkedStage) -> Vec<usize> {
    let mut linear = Vec::new();
    for (id, variable) in fragment.module.variables.iter().filter(|(_, variable)| variable.storage == Storage::Input) {
        for words in fragment_sources(fragment, id).into_iter().filter_map(|name| record.words(name)) {
            let scalars = flat_scalars(types, variable.ty).zip(scalar_qualifiers(types, variable));
            let scalars =
                scalars.filter(|(_, qualifiers)| qualifiers.interpolation == Some(Interpolation::NoPerspective));
            linear.extend(
                scalars.map(|((_, word), _)| words.start + word).filter(|w| words.contains(w)).map(|w| w as usize),
            );
        }
    }
    linear
}
