//! Declarations that have only qualifiers, such as `layout(triangles) in;`, and the arrays whose size they give.

use glisk_syntax::{Span, Stage};
use rustc_hash::FxHashMap;

use super::Checker;
use super::layout_items::{Key, LayoutItem};
use super::qualifiers::{STORAGE, Written};
use crate::{ArraySize, LayoutQualifiers, Packing, Primitive, StageLayout, Storage, Type, Variable, limits, rules};

/// What earlier declarations have set for later ones.
#[derive(Default)]
pub struct Defaults {
    pub uniform: LayoutQualifiers,
    pub buffer: LayoutQualifiers,
    pub stream: Option<u32>,
    pub xfb_buffer: Option<u32>,
    /// The next offset in each atomic counter buffer.
    pub counter_offsets: FxHashMap<u32, u32>,
    pub all_invariant: bool,
    /// The size of the first sized array of vertices, for as long as no layout gives one.
    vertices: Option<(u32, Span)>,
}

impl Checker<'_> {
    pub(super) fn default_qualifiers(&mut self, written: &Written, span: Span) {
        let storage = self.storage(written);
        self.allow_words(written, STORAGE, "a declaration with no name");
        let layout = written.layout.resolve();
        match storage {
            Storage::Uniform | Storage::Buffer => {
                let relaxed = self.has(&crate::features::SCALAR_LAYOUT);
                self.allow_layout(written, "this default", |key| match key {
                    Key::Packing(packing) => packing != Packing::Std430 || storage == Storage::Buffer || relaxed,
                    _ => matches!(key, Key::RowMajor(_)),
                });
                let defaults =
                    if storage == Storage::Uniform { &mut self.defaults.uniform } else { &mut self.defaults.buffer };
                defaults.packing = layout.packing.or(defaults.packing);
                defaults.row_major = layout.row_major.or(defaults.row_major);
            }
            Storage::Input | Storage::Output => {
                let mut declared = StageLayout::default();
                let rejected: Vec<_> = written
                    .layout
                    .0
                    .iter()
                    .filter(|item| !apply(&mut declared, item, storage, self.module.stage))
                    .map(|item| item.key)
                    .collect();
                let what = if storage == Storage::Input { "`in;`" } else { "`out;`" };
                self.allow_layout(written, what, |key| !rejected.contains(&key));
                self.declare_layout(declared, span);
                self.defaults.stream = layout.stream.or(self.defaults.stream);
                self.defaults.xfb_buffer = layout.xfb_buffer.or(self.defaults.xfb_buffer);
                self.declare_stride(written, self.defaults.xfb_buffer.unwrap_or(0));
            }
            _ => _ = self.error(&rules::INVALID_QUALIFIER, span, "these qualifiers declare nothing"),
        }
    }

    pub(super) fn declare_stride(&mut self, written: &Written, buffer: u32) {
        let Some((stride, span)) = written.layout.get(Key::XfbStride) else { return };
        if stride % 4 != 0 {
            self.error(&rules::INVALID_LAYOUT, span, "`xfb_stride` must be a multiple of 4");
        }
        let mut declared = StageLayout::default();
        declared.xfb_strides[buffer as usize] = Some(stride);
        self.declare_layout(declared, span);
    }

    pub(super) fn declare_layout(&mut self, declared: StageLayout, span: Span) {
        if declared.local_size.is_some_and(|size| size.iter().product::<u32>() > limits::WORKGROUP_SIZE) {
            self.error(
                &rules::RESOURCE_LIMIT,
                span,
                format!("a workgroup has at most {} invocations", limits::WORKGROUP_SIZE),
            );
        }
        let before = self.module.layout;
        if let Some((what, earlier)) = declared.conflict_among(&self.facts.layouts) {
            self.error(&rules::INVALID_LAYOUT, span, format!("this contradicts an earlier {what}"))
                .label(earlier, "declared here");
            return;
        }
        self.module.layout = before.merged(declared);
        if declared.local_size_ids != [None; 3] {
            self.specializes = true;
        }
        if self.module.layout != before {
            self.facts.layouts.push((span, declared));
        }
        for storage in [Storage::Input, Storage::Output] {
            let stage = self.module.stage;
            if let (None, Some(count)) = (before.vertices(stage, storage), self.module.layout.vertices(stage, storage))
            {
                self.size_vertex_arrays(storage, count, span);
            }
        }
    }

    fn size_vertex_arrays(&mut self, storage: Storage, count: u32, span: Span) {
        for id in self.module.variables.ids() {
            let variable = &self.module[id];
            let (declared, applies) = (
                variable.span,
                variable.per_vertex && variable.storage == storage && !variable.qualifiers.per_primitive,
            );
            let Some((element, size)) = self.types.as_array(variable.ty).filter(|_| applies) else { continue };
            let sized = self.types.array(element, ArraySize::Fixed(count));
            if !self.resize(id, sized, span) && size != ArraySize::Fixed(count) {
                self.error(
                    &rules::INVALID_ARRAY,
                    span,
                    format!("this layout has {count} vertices, but an earlier array has another size"),
                )
                .label(declared, "declared here");
            }
        }
    }

    /// Marks and sizes an input or output that has an element for each vertex. Gives the type of one vertex's part.
    pub(super) fn shape_per_vertex(&mut self, variable: &mut Variable) -> Type {
        let stage = self.module.stage;
        variable.per_vertex = !variable.qualifiers.patch
            && matches!(
                (stage, variable.storage),
                (Stage::TessControl, _)
                    | (Stage::TessEvaluation | Stage::Geometry, Storage::Input)
                    | (Stage::Mesh, Storage::Output)
            )
            || variable.qualifiers.interpolation == Some(crate::Interpolation::PerVertex);
        if !variable.per_vertex || variable.ty == Type::ERROR {
            return variable.ty;
        }
        let Some((element, size)) = self.types.as_array(variable.ty) else {
            let message =
                format!("{} must be an array, with an element for each vertex", self.describe(variable.storage));
            self.error(&rules::INVALID_ARRAY, variable.span, message).help("add `[]`").fix(variable.span.after(), "[]");
            variable.per_vertex = false;
            return variable.ty;
        };
        match (self.module.layout.elements(stage, variable), size) {
            (Some(count), ArraySize::Unsized) => {
                variable.ty = self.array_type(element, ArraySize::Fixed(count), variable.span)
            }
            (Some(count), ArraySize::Fixed(size)) if size != count => {
                self.error(
                    &rules::INVALID_ARRAY,
                    variable.span,
                    format!("this array has {size} elements for {count} vertices"),
                )
                .help("leave the size out");
            }
            (None, ArraySize::Fixed(size)) if stage != Stage::Mesh => {
                let (first, earlier) = *self.defaults.vertices.get_or_insert((size, variable.span));
                if first != size {
                    self.error(&rules::INVALID_ARRAY, variable.span, "all arrays of vertices must have one size")
                        .label(earlier, format!("this one has {first}"));
                }
            }
            _ => {}
        }
        element
    }
}

/// Records one item of `layout(...) in;` or `layout(...) out;`, or says that it does not belong there.
fn apply(
    layout: &mut StageLayout,
    &LayoutItem { key, value, .. }: &LayoutItem,
    storage: Storage,
    stage: Stage,
) -> bool {
    use Primitive::*;
    let mut local_size = |axis: usize| layout.local_size.get_or_insert([1; 3])[axis] = value;
    match (storage == Storage::Input, key) {
        (true, Key::LocalSizeX) => local_size(0),
        (true, Key::LocalSizeY) => local_size(1),
        (true, Key::LocalSizeZ) => local_size(2),
        (true, Key::LocalSizeXId) => layout.local_size_ids[0] = Some(value),
        (true, Key::LocalSizeYId) => layout.local_size_ids[1] = Some(value),
        (true, Key::LocalSizeZId) => layout.local_size_ids[2] = Some(value),
        (false, Key::MaxPrimitives) => layout.output_primitives = Some(value),
        (false, Key::Primitive(primitive)) if stage == Stage::Mesh => layout.output_primitive = Some(primitive),
        (true, Key::Primitive(LineStrip | TriangleStrip)) => return false,
        (true, Key::Primitive(primitive)) => layout.input_primitive = Some(primitive),
        (true, Key::Invocations) => layout.invocations = Some(value),
        (true, Key::Spacing(spacing)) => layout.spacing = Some(spacing),
        (true, Key::Clockwise(clockwise)) => layout.clockwise = Some(clockwise),
        (true, Key::PointMode) => layout.point_mode = true,
        (true, Key::EarlyFragmentTests) => layout.early_fragment_tests = true,
        (false, Key::Primitive(primitive @ (Points | LineStrip | TriangleStrip))) => {
            layout.output_primitive = Some(primitive)
        }
        (false, Key::Vertices | Key::MaxVertices) => layout.output_vertices = Some(value),
        (false, Key::Stream | Key::XfbBuffer | Key::XfbStride) => {}
        _ => return false,
    }
    true
}
