//! A block's layout as plain data. All figures are in bytes.

use glisk_sema::{ArraySize, Layout, Numeric, Packing, Parts, Scalar, Type, Types};
use glisk_syntax::Span;

/// What kind of memory a block is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
pub enum BlockKind {
    /// A uniform buffer.
    Uniform,
    /// A storage buffer.
    Buffer,
    /// Vulkan's push constants.
    PushConstant,
}

/// A block, or an array of blocks.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Block {
    /// The name that the host knows, not that of its instance.
    pub name: String,
    /// Where it lives.
    pub kind: BlockKind,
    /// `std140`, `std430` or `scalar`; or `shared` or `packed`, for which the offsets here are only glisk's choice.
    pub layout: &'static str,
    /// The descriptor set that the shader gives.
    pub set: Option<u16>,
    /// The binding that the shader gives.
    pub binding: Option<u32>,
    /// The sizes of an array of blocks, outermost first.
    pub dimensions: Vec<u32>,
    /// The size of one block, with no elements in a run-time array.
    pub size: u32,
    /// How much of `size` holds no member.
    pub padding: u32,
    /// Whether any code names it.
    pub used: bool,
    /// In the order declared.
    pub members: Vec<Member>,
    /// An order of the members that takes less room, if one was found.
    pub tighter: Option<Reordering>,
}

/// Another order for a block's members.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Reordering {
    /// Their names.
    pub order: Vec<String>,
    /// The size that the block would have.
    pub size: u32,
}

/// A member of a block, or of a struct inside one.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Member {
    /// Its name.
    pub name: String,
    /// Its type, as GLSL spells it.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub ty: String,
    /// From the start of the block. Inside an array, it is that of the first element.
    pub offset: u32,
    /// The room that it takes.
    pub size: u32,
    /// What its offset must be a multiple of.
    pub align: u32,
    /// The sizes of its array dimensions, outermost first. That of a run-time array is 0.
    pub dimensions: Vec<u32>,
    /// From one element of the innermost dimension to the next. Outer dimensions are packed tightly.
    pub array_stride: Option<u32>,
    /// From one column of a matrix to the next, or one row if it is row-major.
    pub matrix_stride: Option<u32>,
    /// Whether a matrix is stored row by row.
    pub row_major: Option<bool>,
    /// The members of a struct.
    pub members: Vec<Member>,
    /// The scalar, vector or matrix that it is, or is an array of. A buffer reference is a `uint64_t`.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub numeric: Option<Numeric>,
    /// Where it is declared.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub span: Span,
}

impl Block {
    pub(crate) fn of(types: &Types, block: &glisk_sema::Block) -> Block {
        let members = members(types, block.ty, &block.layout, 0);
        // A block is never padded past a `vec4`, even if it holds a `dvec4` (OpenGL 4.6, 7.6.2).
        let align = block.layout.align.min(16);
        let size = members.iter().map(|it| it.offset + it.size).max().unwrap_or(0).next_multiple_of(align);
        let is_placed =
            |member: &glisk_sema::Member| member.qualifiers.layout.offset.or(member.qualifiers.layout.align).is_some();
        let is_free = types.as_struct(block.ty).is_some_and(|it| !it.members.iter().any(is_placed));
        Block {
            name: block.name.clone(),
            kind: match block.storage {
                _ if block.push_constant => BlockKind::PushConstant,
                true => BlockKind::Buffer,
                false => BlockKind::Uniform,
            },
            layout: match block.packing {
                Packing::Shared => "shared",
                Packing::Packed => "packed",
                Packing::Std140 => "std140",
                Packing::Std430 => "std430",
                Packing::Scalar => "scalar",
            },
            set: block.set,
            binding: block.binding,
            dimensions: block.dimensions.clone(),
            size,
            padding: size.saturating_sub(members.iter().map(Member::payload).sum()),
            used: block.used,
            tighter: tighten(&members, align).filter(|other| is_free && other.size < size),
            members,
        }
    }
}

impl Member {
    /// Its type without the array dimensions.
    pub fn element_type(&self) -> &str {
        self.ty.split('[').next().unwrap_or_default()
    }

    /// The room that one element takes, or the whole member if it is no array.
    pub fn element_size(&self) -> u32 {
        self.array_stride.unwrap_or(self.size)
    }

    /// Whether it has as many elements as fit in the buffer.
    pub fn is_runtime_array(&self) -> bool {
        self.dimensions.first() == Some(&0)
    }

    /// For a matrix: how many columns or rows it is stored as, and the scalars in each.
    pub(crate) fn vectors(&self) -> Option<(u32, u32)> {
        let (columns, rows) = self.numeric.map(|it| (it.columns.into(), it.rows.into()))?;
        Some(if self.row_major? { (rows, columns) } else { (columns, rows) })
    }

    /// The bytes that hold values.
    pub(crate) fn payload(&self) -> u32 {
        let each = self
            .numeric
            .map_or_else(|| self.members.iter().map(Member::payload).sum(), |it| it.count() as u32 * it.scalar.bytes());
        each * self.dimensions.iter().product::<u32>()
    }
}

fn members(types: &Types, ty: Type, layout: &Layout, start: u32) -> Vec<Member> {
    let (Some(definition), Parts::Struct(fields)) = (types.as_struct(ty), &layout.parts) else { return Vec::new() };
    let member = |(member, field): (&glisk_sema::Member, &glisk_sema::Field)| {
        let (mut ty, mut layout, mut dimensions, mut array_stride) = (member.ty, &field.layout, Vec::new(), None);
        while let (Some((inner, size)), Parts::Array { stride, element }) = (types.as_array(ty), &layout.parts) {
            dimensions.push(if let ArraySize::Fixed(count) = size { count } else { 0 });
            (ty, layout, array_stride) = (inner, element, Some(*stride));
        }
        let (matrix_stride, row_major) = layout.matrix_stride().unzip();
        Member {
            name: member.name.clone(),
            ty: types.display(member.ty).to_string(),
            offset: start + field.offset,
            size: field.layout.size,
            align: field.layout.align,
            dimensions,
            array_stride,
            matrix_stride,
            row_major,
            members: members(types, ty, layout, start + field.offset),
            numeric: types.as_reference(ty).map_or(ty, |_| Type::scalar(Scalar::Uint64)).numeric(),
            span: member.span,
        }
    };
    definition.members.iter().zip(fields).map(member).collect()
}

/// Takes, each time, the member that needs the least padding, and of those the most strictly aligned.
fn tighten(members: &[Member], align: u32) -> Option<Reordering> {
    /// The search is quadratic.
    const MOST_MEMBERS: usize = 1024;
    let mut rest: Vec<_> = members.iter().filter(|_| members.len() <= MOST_MEMBERS).collect();
    let (mut order, mut end) = (Vec::new(), 0u32);
    let cost = |member: &Member, end: u32| {
        (
            member.is_runtime_array(),
            end.next_multiple_of(member.align),
            std::cmp::Reverse(member.align),
            !member.size.is_multiple_of(member.align),
        )
    };
    while let Some(best) = (0..rest.len()).min_by_key(|&index| cost(rest[index], end)) {
        let member = rest.remove(best);
        end = end.next_multiple_of(member.align) + member.size;
        order.push(member.name.clone());
    }
    (!order.is_empty()).then(|| Reordering { order, size: end.next_multiple_of(align) })
}
