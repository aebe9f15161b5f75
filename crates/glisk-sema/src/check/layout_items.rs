//! What is written inside `layout(...)` (GLSL 4.60, Layout Qualifiers).

use std::mem::discriminant;

use glisk_syntax::ast::{self, Ident};
use glisk_syntax::{Diagnostic, Span};

use super::Checker;
use super::qualifiers::Written;
use crate::extension::Extension::*;
use crate::features::*;
use crate::gate::{FRAG, GEOM, GROUPED, Gate, MESH, NO, RAY_STAGES, TESC, TESE, VERT, since};
use crate::{DepthLayout, ImageFormat, LayoutQualifiers, Packing, Primitive, Spacing, limits, rules, suggest};

/// A layout qualifier, without any number that it is given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Key {
    Location,
    Component,
    Index,
    Binding,
    Offset,
    Align,
    Stream,
    XfbBuffer,
    XfbOffset,
    XfbStride,
    Vertices,
    MaxVertices,
    Invocations,
    LocalSizeX,
    LocalSizeY,
    LocalSizeZ,
    LocalSizeXId,
    LocalSizeYId,
    LocalSizeZId,
    MaxPrimitives,
    Set,
    ConstantId,
    InputAttachment,
    PushConstant,
    ShaderRecord,
    BufferReference,
    ReferenceAlign,
    Packing(Packing),
    RowMajor(bool),
    Format(ImageFormat),
    Primitive(Primitive),
    Spacing(Spacing),
    Clockwise(bool),
    PointMode,
    EarlyFragmentTests,
    OriginUpperLeft,
    PixelCenterInteger,
    Depth(DepthLayout),
}

#[derive(Clone, Copy)]
pub struct LayoutItem {
    pub key: Key,
    pub value: u32,
    pub name: Ident,
}

/// The items of a declaration. Of those that override each other, only the last is kept.
#[derive(Default)]
pub struct LayoutItems(pub Vec<LayoutItem>);

impl LayoutItems {
    pub fn get(&self, key: Key) -> Option<(u32, Span)> {
        self.0.iter().find(|item| item.key == key).map(|item| (item.value, item.name.span))
    }

    pub fn resolve(&self) -> LayoutQualifiers {
        let mut layout = LayoutQualifiers::default();
        for &LayoutItem { key, value, .. } in &self.0 {
            match key {
                Key::Location => layout.location = Some(value),
                Key::Component => layout.component = Some(value),
                Key::Index => layout.index = Some(value),
                Key::Binding => layout.binding = Some(value),
                Key::Offset => layout.offset = Some(value),
                Key::Align => layout.align = Some(value),
                Key::Stream => layout.stream = Some(value),
                Key::XfbBuffer => layout.xfb_buffer = Some(value),
                Key::XfbOffset => layout.xfb_offset = Some(value),
                Key::Set => layout.set = Some(value as u16),
                Key::ConstantId => layout.constant_id = Some(value),
                Key::InputAttachment => layout.input_attachment_index = Some(value as u16),
                Key::PushConstant => layout.push_constant = true,
                Key::ShaderRecord => layout.shader_record = true,
                Key::Packing(packing) => layout.packing = Some(packing),
                Key::RowMajor(row_major) => layout.row_major = Some(row_major),
                Key::Format(format) => layout.format = Some(format),
                _ => {}
            }
        }
        layout
    }
}

const FEEDBACK: Gate = ENHANCED_LAYOUTS.only(VERT | TESC | TESE | GEOM);
const BINDINGS: Gate = PACK_420_OR_ES.or(&[ARB_shader_atomic_counters, ARB_shader_storage_buffer_object]);
const BLOCKS: Gate = UNIFORM_BLOCKS.or(&[ARB_shader_storage_buffer_object]);
const TESSELLATOR: Gate = ALWAYS.only(TESE);
pub const FRAG_COORD: Gate = since(150, NO).or(&[ARB_fragment_coord_conventions]).only(FRAG);
pub const FRAG_DEPTH: Gate = since(420, NO).or(&[ARB_conservative_depth]).only(FRAG);
const ANY: Option<[u32; 2]> = Some([0, i32::MAX as u32]);
const SHORT: Option<[u32; 2]> = Some([0, u16::MAX as u32]);
/// OpenGL has specialisation constants too, where it takes SPIR-V.
const SPECIALIZATION: Gate = VULKAN.or(&[ARB_gl_spirv]);

/// Each qualifier's name, key and gate, and the range of its number if it takes one.
#[rustfmt::skip]
static KEYS: &[(&str, Key, Gate, Option<[u32; 2]>)] = &[
    ("location", Key::Location, ALWAYS, ANY),
    ("component", Key::Component, ENHANCED_LAYOUTS, Some([0, 3])),
    ("index", Key::Index, ALWAYS, ANY),
    ("binding", Key::Binding, BINDINGS, ANY),
    ("offset", Key::Offset, ALWAYS, Some([0, limits::OFFSET])),
    ("align", Key::Align, ENHANCED_LAYOUTS, Some([1, limits::ALIGN])),
    ("stream", Key::Stream, STREAMS.only(GEOM), Some([0, limits::STREAMS - 1])),
    ("xfb_buffer", Key::XfbBuffer, FEEDBACK, Some([0, limits::STREAMS - 1])),
    ("xfb_offset", Key::XfbOffset, FEEDBACK, Some([0, limits::OFFSET])),
    ("xfb_stride", Key::XfbStride, FEEDBACK, Some([0, 4 * limits::FEEDBACK_COMPONENTS])),
    ("vertices", Key::Vertices, ALWAYS.only(TESC), Some([1, limits::PATCH_VERTICES])),
    ("max_vertices", Key::MaxVertices, ALWAYS.only(GEOM | MESH), Some([0, limits::GEOMETRY_VERTICES])),
    ("invocations", Key::Invocations, INSTANCED_GEOMETRY.only(GEOM), Some([1, limits::GEOMETRY_INVOCATIONS])),
    ("local_size_x", Key::LocalSizeX, ALWAYS.only(GROUPED), Some([1, limits::WORKGROUP_SIZE])),
    ("local_size_y", Key::LocalSizeY, ALWAYS.only(GROUPED), Some([1, limits::WORKGROUP_SIZE])),
    ("local_size_z", Key::LocalSizeZ, ALWAYS.only(GROUPED), Some([1, limits::WORKGROUP_SIZE])),
    ("shared", Key::Packing(Packing::Shared), BLOCKS.opengl(), None),
    ("packed", Key::Packing(Packing::Packed), BLOCKS.opengl(), None),
    ("std140", Key::Packing(Packing::Std140), BLOCKS, None),
    ("std430", Key::Packing(Packing::Std430), STORAGE_BLOCKS, None),
    ("row_major", Key::RowMajor(true), BLOCKS, None),
    ("column_major", Key::RowMajor(false), BLOCKS, None),
    ("points", Key::Primitive(Primitive::Points), ALWAYS.only(GEOM | MESH), None),
    ("lines", Key::Primitive(Primitive::Lines), ALWAYS.only(GEOM | MESH), None),
    ("lines_adjacency", Key::Primitive(Primitive::LinesAdjacency), ALWAYS.only(GEOM), None),
    ("triangles", Key::Primitive(Primitive::Triangles), ALWAYS.only(GEOM | TESE | MESH), None),
    ("triangles_adjacency", Key::Primitive(Primitive::TrianglesAdjacency), ALWAYS.only(GEOM), None),
    ("line_strip", Key::Primitive(Primitive::LineStrip), ALWAYS.only(GEOM), None),
    ("triangle_strip", Key::Primitive(Primitive::TriangleStrip), ALWAYS.only(GEOM), None),
    ("quads", Key::Primitive(Primitive::Quads), TESSELLATOR, None),
    ("isolines", Key::Primitive(Primitive::Isolines), TESSELLATOR, None),
    ("equal_spacing", Key::Spacing(Spacing::Equal), TESSELLATOR, None),
    ("fractional_even_spacing", Key::Spacing(Spacing::FractionalEven), TESSELLATOR, None),
    ("fractional_odd_spacing", Key::Spacing(Spacing::FractionalOdd), TESSELLATOR, None),
    ("cw", Key::Clockwise(true), TESSELLATOR, None),
    ("ccw", Key::Clockwise(false), TESSELLATOR, None),
    ("point_mode", Key::PointMode, TESSELLATOR, None),
    ("early_fragment_tests", Key::EarlyFragmentTests, IMAGES.only(FRAG), None),
    ("origin_upper_left", Key::OriginUpperLeft, FRAG_COORD, None),
    ("pixel_center_integer", Key::PixelCenterInteger, FRAG_COORD, None),
    ("depth_any", Key::Depth(DepthLayout::Any), FRAG_DEPTH, None),
    ("depth_greater", Key::Depth(DepthLayout::Greater), FRAG_DEPTH, None),
    ("depth_less", Key::Depth(DepthLayout::Less), FRAG_DEPTH, None),
    ("depth_unchanged", Key::Depth(DepthLayout::Unchanged), FRAG_DEPTH, None),
    ("set", Key::Set, VULKAN, SHORT),
    ("push_constant", Key::PushConstant, VULKAN, None),
    ("constant_id", Key::ConstantId, SPECIALIZATION, ANY),
    ("input_attachment_index", Key::InputAttachment, VULKAN.only(FRAG), SHORT),
    ("local_size_x_id", Key::LocalSizeXId, SPECIALIZATION.only(GROUPED), ANY),
    ("local_size_y_id", Key::LocalSizeYId, SPECIALIZATION.only(GROUPED), ANY),
    ("local_size_z_id", Key::LocalSizeZId, SPECIALIZATION.only(GROUPED), ANY),
    ("scalar", Key::Packing(Packing::Scalar), SCALAR_LAYOUT, None),
    ("buffer_reference", Key::BufferReference, REFERENCES, None),
    ("buffer_reference_align", Key::ReferenceAlign, REFERENCES, Some([1, limits::ALIGN])),
    ("max_primitives", Key::MaxPrimitives, MESHES.only(MESH), Some([0, limits::GEOMETRY_VERTICES])),
    ("shaderrecordext", Key::ShaderRecord, RAY_TRACING.only(RAY_STAGES), None),
];

fn format_row(format: ImageFormat) -> (Key, Gate, Option<[u32; 2]>) {
    use ImageFormat::*;
    let in_es = format.is_one_word()
        || matches!(
            format,
            Rgba32f | Rgba16f | Rgba8 | Rgba8Snorm | Rgba32i | Rgba16i | Rgba8i | Rgba32ui | Rgba16ui | Rgba8ui
        );
    (Key::Format(format), if in_es { IMAGES } else { since(420, NO).or(&[ARB_shader_image_load_store]) }, None)
}

impl Checker<'_> {
    pub(super) fn layout_item(&mut self, item: &ast::LayoutItem, items: &mut LayoutItems) {
        let (name, written) = (item.name, self.name(item.name.name));
        // Letter case matters only in GLSL ES.
        let text = if self.is_es() { written.into() } else { written.to_ascii_lowercase() };
        let row = KEYS.iter().find(|row| row.0 == text).map(|&(_, key, gate, range)| (key, gate, range));
        let Some((key, gate, range)) = row.or_else(|| ImageFormat::from_name(&text).map(format_row)) else {
            let mut diagnostic = Diagnostic::error(
                &rules::INVALID_LAYOUT,
                name.span,
                format!("there is no layout qualifier `{written}`"),
            );
            suggest::offer(&mut diagnostic, written, KEYS.iter().map(|row| row.0));
            self.report(diagnostic);
            return;
        };
        if !self.require(&gate, name.span, format_args!("the layout qualifier `{written}`")) {
            return;
        }
        let value = match (item.value, range) {
            (Some(value), Some(range)) => self.layout_value(value, written, range),
            (None, None) => Some(0),
            (None, _) => self.fail(&rules::INVALID_LAYOUT, name.span, format!("`{written}` needs a value")),
            (_, None) => self.fail(&rules::INVALID_LAYOUT, name.span, format!("`{written}` takes no value")),
        };
        if let Some(index) = items.0.iter().position(|earlier| discriminant(&earlier.key) == discriminant(&key)) {
            items.0.remove(index);
            if !matches!(key, Key::Packing(_) | Key::RowMajor(_) | Key::Binding | Key::Offset) {
                self.require(&PACK_420_OR_ES.or(&[ARB_enhanced_layouts]), name.span, "overriding a layout qualifier");
            }
        }
        items.0.extend(value.map(|value| LayoutItem { key, value, name }));
    }

    fn layout_value(&mut self, value: ast::ExprId, name: &str, [low, high]: [u32; 2]) -> Option<u32> {
        let ast::Expr { kind, span } = self.ast[value];
        if !matches!(kind, ast::ExprKind::Int { .. }) {
            self.require(&ENHANCED_LAYOUTS, span, "an expression as a layout value");
        }
        let value = self.value(value);
        let value = self.constant_integer(value, &format!("`{name}`"))?;
        let inside = u32::try_from(value).ok().filter(|value| (low..=high).contains(value));
        inside.or_else(|| {
            self.fail(&rules::INVALID_LAYOUT, span, format!("`{name}` must be from {low} to {high}, not {value}"))
        })
    }

    /// Reports each layout qualifier that `what` cannot have.
    #[inline]
    pub(super) fn allow_layout(&mut self, written: &Written, what: &str, allowed: impl Fn(Key) -> bool) {
        for item in written.layout.0.iter().filter(|item| !allowed(item.key)) {
            let message = format!("{what} cannot have the layout qualifier `{}`", self.name(item.name.name));
            self.error(&rules::INVALID_LAYOUT, item.name.span, message);
        }
    }

    /// Reports a location or a binding whose `count` places do not all lie below `limit`.
    pub(super) fn check_range(&mut self, written: &Written, key: Key, count: u32, limit: u32) {
        if key == Key::Binding && self.module.vulkan {
            return;
        }
        if let Some((first, span)) = written.layout.get(key).filter(|(first, _)| first.saturating_add(count) > limit) {
            let (what, last) =
                (if key == Key::Binding { "binding" } else { "location" }, first.saturating_add(count - 1));
            self.error(
                &rules::RESOURCE_LIMIT,
                span,
                format!("this needs {what} {last}, but the highest is {}", limit - 1),
            );
        }
    }
}
