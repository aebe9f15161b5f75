//! Built-in variables, and the capabilities that using them takes.

use glisk_sema::BuiltinVariable::{self, *};
use glisk_sema::{Storage, Variable};
use glisk_syntax::Stage;
use spirv::{BuiltIn, Capability, Decoration};

use crate::emitter::Emitter;
use crate::writer::Id;

/// SPIR-V's name for a built-in. The fixed-function ones have none.
fn translate(builtin: BuiltinVariable) -> Option<BuiltIn> {
    Some(match builtin {
        BaseVertex => BuiltIn::BaseVertex,
        BaseInstance => BuiltIn::BaseInstance,
        Position => BuiltIn::Position,
        PointSize => BuiltIn::PointSize,
        ClipDistance => BuiltIn::ClipDistance,
        CullDistance => BuiltIn::CullDistance,
        PrimitiveId => BuiltIn::PrimitiveId,
        InvocationId => BuiltIn::InvocationId,
        TessLevelOuter => BuiltIn::TessLevelOuter,
        TessLevelInner => BuiltIn::TessLevelInner,
        TessCoord => BuiltIn::TessCoord,
        Layer => BuiltIn::Layer,
        ViewportIndex => BuiltIn::ViewportIndex,
        FragCoord => BuiltIn::FragCoord,
        FrontFacing => BuiltIn::FrontFacing,
        PointCoord => BuiltIn::PointCoord,
        SampleId => BuiltIn::SampleId,
        SamplePosition => BuiltIn::SamplePosition,
        HelperInvocation => BuiltIn::HelperInvocation,
        FragDepth => BuiltIn::FragDepth,
        SampleMask => BuiltIn::SampleMask,
        LocalInvocationId => BuiltIn::LocalInvocationId,
        GlobalInvocationId => BuiltIn::GlobalInvocationId,
        LocalInvocationIndex => BuiltIn::LocalInvocationIndex,
        InstanceId => BuiltIn::InstanceId,
        InstanceIndex => BuiltIn::InstanceIndex,
        ViewIndex => BuiltIn::ViewIndex,
        SubgroupSize => BuiltIn::SubgroupSize,
        NumSubgroups => BuiltIn::NumSubgroups,
        SubgroupId => BuiltIn::SubgroupId,
        SubgroupEqMask => BuiltIn::SubgroupEqMask,
        SubgroupGeMask => BuiltIn::SubgroupGeMask,
        SubgroupGtMask => BuiltIn::SubgroupGtMask,
        SubgroupLeMask => BuiltIn::SubgroupLeMask,
        SubgroupLtMask => BuiltIn::SubgroupLtMask,
        VertexId => BuiltIn::VertexId,
        BaryCoord => BuiltIn::BaryCoordKHR,
        BaryCoordNoPersp => BuiltIn::BaryCoordNoPerspKHR,
        ShadingRate => BuiltIn::ShadingRateKHR,
        PrimitiveShadingRate => BuiltIn::PrimitiveShadingRateKHR,
        LaunchId => BuiltIn::LaunchIdKHR,
        LaunchSize => BuiltIn::LaunchSizeKHR,
        InstanceCustomIndex => BuiltIn::InstanceCustomIndexKHR,
        ObjectRayOrigin => BuiltIn::ObjectRayOriginKHR,
        ObjectRayDirection => BuiltIn::ObjectRayDirectionKHR,
        ObjectToWorld => BuiltIn::ObjectToWorldKHR,
        WorldToObject => BuiltIn::WorldToObjectKHR,
        WorldRayOrigin => BuiltIn::WorldRayOriginKHR,
        WorldRayDirection => BuiltIn::WorldRayDirectionKHR,
        RayTmin => BuiltIn::RayTminKHR,
        RayTmax => BuiltIn::RayTmaxKHR,
        IncomingRayFlags => BuiltIn::IncomingRayFlagsKHR,
        HitKind => BuiltIn::HitKindKHR,
        HitTriangleVertexPositions => BuiltIn::HitTriangleVertexPositionsKHR,
        PrimitivePointIndices => BuiltIn::PrimitivePointIndicesEXT,
        PrimitiveLineIndices => BuiltIn::PrimitiveLineIndicesEXT,
        PrimitiveTriangleIndices => BuiltIn::PrimitiveTriangleIndicesEXT,
        CullPrimitive => BuiltIn::CullPrimitiveEXT,
        DrawId => BuiltIn::DrawIndex,
        PatchVerticesIn => BuiltIn::PatchVertices,
        SampleMaskIn => BuiltIn::SampleMask,
        NumWorkGroups => BuiltIn::NumWorkgroups,
        WorkGroupId => BuiltIn::WorkgroupId,
        SubgroupInvocationId => BuiltIn::SubgroupLocalInvocationId,
        GeometryIndex => BuiltIn::RayGeometryIndexKHR,

        BoundingBox | FragColor | FragData | LegacyAttribute | ClipVertex | FrontColor | BackColor
        | FrontSecondaryColor | BackSecondaryColor | TexCoord | FogFragCoord | Color | SecondaryColor => return None,
    })
}

impl Emitter<'_> {
    pub fn decorate_builtin(&mut self, part: (Id, Option<u32>), builtin: BuiltinVariable) {
        let translated =
            if builtin == VertexId && self.is_vulkan() { Some(BuiltIn::VertexIndex) } else { translate(builtin) };
        match translated {
            Some(translated) => self.out.decorate_part(part, Decoration::BuiltIn, &[translated as u32]),
            None => _ = self.refuse(format!("SPIR-V has no `gl_{builtin:?}`")),
        }
    }

    pub fn builtin_variable(&mut self, id: Id, builtin: BuiltinVariable, variable: &Variable) {
        self.decorate_builtin((id, None), builtin);
        let stage = self.module.stage;
        let is_integer = self.types.innermost(variable.ty).numeric().is_some_and(|shape| shape.scalar.is_integer());
        if is_integer && stage == Stage::Fragment && variable.storage == Storage::Input {
            self.out.decorate(id, Decoration::Flat, &[]);
        }
        // These can change while an invocation runs (Vulkan 1.4, Standalone SPIR-V Validation).
        let moves = stage.traces_rays() && (SubgroupSize..=SubgroupLtMask).contains(&builtin);
        if moves
            || (builtin == RayTmax && stage == Stage::Intersection)
            || (builtin == HelperInvocation && self.out.minor >= 6)
        {
            self.out.decorate(id, Decoration::Volatile, &[]);
        }
        if variable.is_used() {
            self.use_builtin(builtin);
        }
    }

    pub fn use_builtin(&mut self, builtin: BuiltinVariable) {
        use Stage::*;
        let capability = match (builtin, self.module.stage) {
            (ClipDistance, _) => Capability::ClipDistance,
            (CullDistance, _) => Capability::CullDistance,
            (PointSize, Geometry) => Capability::GeometryPointSize,
            (PointSize, TessControl | TessEvaluation) => Capability::TessellationPointSize,
            (DrawId | BaseVertex | BaseInstance, _) => Capability::DrawParameters,
            (PrimitiveId | Layer, Fragment) => Capability::Geometry,
            (Layer | ViewportIndex, Vertex | TessEvaluation) => Capability::ShaderViewportIndexLayerEXT,
            (ViewportIndex, Geometry | Fragment) => Capability::MultiViewport,
            (SampleId | SamplePosition, _) => Capability::SampleRateShading,
            (ViewIndex, _) => Capability::MultiView,
            (BaryCoord | BaryCoordNoPersp, _) => Capability::FragmentBarycentricKHR,
            (ShadingRate | PrimitiveShadingRate, _) => Capability::FragmentShadingRateKHR,
            (HitTriangleVertexPositions, _) => Capability::RayTracingPositionFetchKHR,
            (SubgroupSize | SubgroupInvocationId | NumSubgroups | SubgroupId, _) => {
                return self.use_subgroups(Capability::GroupNonUniform);
            }
            (SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask, _) => {
                return self.use_subgroups(Capability::GroupNonUniformBallot);
            }
            _ => return,
        };
        self.out.require(capability);
    }
}
