//! The entry point and its execution modes.

use glisk_sema::{BuiltinVariable, DepthLayout, Primitive, Spacing};
use glisk_syntax::Stage;
use spirv::{Capability, ExecutionMode as Mode, ExecutionModel as Model, Op};

use crate::emitter::Emitter;
use crate::writer::Id;

impl Emitter<'_> {
    pub fn entry_point(&mut self, main: Id) {
        let stage = self.module.stage;
        self.span = self.module.main.map_or(self.span, |main| self.module[main].span);
        match stage {
            Stage::TessControl | Stage::TessEvaluation => self.out.require(Capability::Tessellation),
            Stage::Geometry => self.out.require(Capability::Geometry),
            Stage::Task | Stage::Mesh => self.require_from(Capability::MeshShadingEXT, 4, "mesh and task shaders"),
            _ if stage.traces_rays() => self.require_from(Capability::RayTracingKHR, 4, "ray tracing shaders"),
            _ => {}
        }
        let name = self.options.entry_point.as_deref().unwrap_or("main");
        self.out.entry.add_text(Op::EntryPoint, &[model(stage) as u32, main], name, &self.interface);

        let layout = self.module.layout;
        let numbers = [
            (Mode::Invocations, layout.invocations.or(Some(1)).filter(|_| stage == Stage::Geometry)),
            (Mode::OutputVertices, layout.output_vertices),
            (Mode::OutputPrimitivesEXT, layout.output_primitives),
        ];
        for (mode, number) in numbers {
            number.into_iter().for_each(|number| self.out.entry.add(Op::ExecutionMode, &[main, mode as u32, number]));
        }
        if matches!(stage, Stage::Compute | Stage::Task | Stage::Mesh) {
            self.out.entry.add_parts(
                Op::ExecutionMode,
                &[main, Mode::LocalSize as u32],
                &layout.local_size.unwrap_or([1; 3]),
            );
        }
        for mode in self.modes() {
            self.out.entry.add(Op::ExecutionMode, &[main, mode as u32]);
        }
    }

    /// The modes that take no operands.
    fn modes(&self) -> impl Iterator<Item = Mode> + use<> {
        let (layout, stage) = (self.module.layout, self.module.stage);
        let (fragment, tessellates) = (stage == Stage::Fragment, stage == Stage::TessEvaluation);
        let writes_depth = self.builtins.iter().any(|known| known.0 == BuiltinVariable::FragDepth);
        let from_top = self.is_vulkan() || layout.origin_upper_left;
        let modes = [
            fragment.then_some(if from_top { Mode::OriginUpperLeft } else { Mode::OriginLowerLeft }),
            layout.pixel_center_integer.then_some(Mode::PixelCenterInteger),
            layout.early_fragment_tests.then_some(Mode::EarlyFragmentTests),
            writes_depth.then_some(Mode::DepthReplacing),
            layout.depth.filter(|_| writes_depth).and_then(depth),
            layout.input_primitive.map(input),
            layout.output_primitive.map(output),
            tessellates.then_some(match layout.spacing {
                Some(Spacing::FractionalEven) => Mode::SpacingFractionalEven,
                Some(Spacing::FractionalOdd) => Mode::SpacingFractionalOdd,
                Some(Spacing::Equal) | None => Mode::SpacingEqual,
            }),
            tessellates.then_some(if layout.clockwise == Some(true) {
                Mode::VertexOrderCw
            } else {
                Mode::VertexOrderCcw
            }),
            layout.point_mode.then_some(Mode::PointMode),
            self.out.has(Capability::TransformFeedback).then_some(Mode::Xfb),
        ];
        modes.into_iter().flatten()
    }
}

fn model(stage: Stage) -> Model {
    match stage {
        Stage::Vertex => Model::Vertex,
        Stage::TessControl => Model::TessellationControl,
        Stage::TessEvaluation => Model::TessellationEvaluation,
        Stage::Geometry => Model::Geometry,
        Stage::Task => Model::TaskEXT,
        Stage::Mesh => Model::MeshEXT,
        Stage::Fragment => Model::Fragment,
        Stage::Compute => Model::GLCompute,
        Stage::RayGeneration => Model::RayGenerationKHR,
        Stage::Intersection => Model::IntersectionKHR,
        Stage::AnyHit => Model::AnyHitKHR,
        Stage::ClosestHit => Model::ClosestHitKHR,
        Stage::Miss => Model::MissKHR,
        Stage::Callable => Model::CallableKHR,
    }
}

fn depth(layout: DepthLayout) -> Option<Mode> {
    match layout {
        DepthLayout::Any => None,
        DepthLayout::Greater => Some(Mode::DepthGreater),
        DepthLayout::Less => Some(Mode::DepthLess),
        DepthLayout::Unchanged => Some(Mode::DepthUnchanged),
    }
}

fn input(primitive: Primitive) -> Mode {
    match primitive {
        Primitive::Points => Mode::InputPoints,
        Primitive::Lines | Primitive::LineStrip => Mode::InputLines,
        Primitive::LinesAdjacency => Mode::InputLinesAdjacency,
        Primitive::Triangles | Primitive::TriangleStrip => Mode::Triangles,
        Primitive::TrianglesAdjacency => Mode::InputTrianglesAdjacency,
        Primitive::Quads => Mode::Quads,
        Primitive::Isolines => Mode::Isolines,
    }
}

fn output(primitive: Primitive) -> Mode {
    match primitive {
        Primitive::Lines => Mode::OutputLinesEXT,
        Primitive::Triangles => Mode::OutputTrianglesEXT,
        Primitive::LineStrip => Mode::OutputLineStrip,
        Primitive::TriangleStrip => Mode::OutputTriangleStrip,
        _ => Mode::OutputPoints,
    }
}
