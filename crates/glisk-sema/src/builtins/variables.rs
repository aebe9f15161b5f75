//! The built-in variables (GLSL 4.60, 7.1, 7.2 and 7.4).

use crate::BuiltinVariable::{self, *};
use crate::extension::Extension::*;
use crate::features::*;
use crate::gate::*;
use crate::limits::{self, LEGACY_UNITS};
use crate::{ArraySize, Precision, Scalar, Storage, Type};

/// A built-in input or output, whose name follows `gl_`.
pub struct VariableRow {
    pub name: &'static str,
    pub builtin: BuiltinVariable,
    pub gate: Gate,
    pub storage: Storage,
    /// In GLSL ES.
    pub precision: Precision,
    pub element: Type,
    pub size: Option<ArraySize>,
}

macro_rules! variables {
    (@size) => { None };
    (@size []) => { Some(ArraySize::Unsized) };
    (@size [$size:expr]) => { Some(ArraySize::Fixed($size)) };
    ($(
        $gate:expr, $storage:ident $precision:ident $element:ident $name:ident $([$($size:expr)?])? = $builtin:ident;
    )*) => {
        &[$(VariableRow {
            name: stringify!($name),
            builtin: $builtin,
            gate: $gate,
            storage: Storage::$storage,
            precision: Precision::$precision,
            element: $element,
            size: variables!(@size $([$($size)?])?),
        }),*]
    };
}

const BOOL: Type = Type::BOOL;
const INT: Type = Type::INT;
const UINT: Type = Type::UINT;
const FLOAT: Type = Type::FLOAT;
const VEC2: Type = Type::vector(Scalar::Float, 2);
const VEC3: Type = Type::vector(Scalar::Float, 3);
const VEC4: Type = Type::vector(Scalar::Float, 4);
const UVEC3: Type = Type::vector(Scalar::Uint, 3);
const UVEC2: Type = Type::vector(Scalar::Uint, 2);
const UVEC4: Type = Type::vector(Scalar::Uint, 4);
const MAT4X3: Type = Type::matrix(Scalar::Float, 4, 3);
const MAT3: Type = Type::matrix(Scalar::Float, 3, 3);
const MAT4: Type = Type::matrix(Scalar::Float, 4, 4);

const SENDERS: u16 = VERT | TESE | GEOM;
const OLD_ATTRIBUTE: Gate = COMPATIBILITY.only(VERT);
const OLD_OUTPUT: Gate = COMPATIBILITY.only(SENDERS);
const OLD_INPUT: Gate = COMPATIBILITY.only(FRAG);
const DRAW_PARAMETERS: Gate = since(460, NO).only(VERT);
const ARB_DRAW_PARAMETERS: Gate = NEVER.or(&[ARB_shader_draw_parameters]).only(VERT);
const EARLY_LAYERS: Gate = NEVER.or(&[ARB_shader_viewport_layer_array]).only(VERT | TESE);
const FRAGMENT_LAYER: Gate =
    since(430, 320).or(&[ARB_fragment_layer_viewport, OES_geometry_shader, EXT_geometry_shader]).only(FRAG);
const SAMPLE_SHADING: Gate = since(400, 320).or(&[ARB_sample_shading, OES_sample_variables]).only(FRAG);
const GEOMETRY_POINT_SIZE: Gate = DESKTOP.or(&[OES_geometry_point_size, EXT_geometry_point_size]).only(GEOM);
const TESSELLATION_POINT_SIZE: Gate = DESKTOP.or(&[OES_tessellation_point_size, EXT_tessellation_point_size]);
const BARYCENTRICS: Gate = NEVER.or(&[EXT_fragment_shader_barycentric]).only(FRAG);
pub const SHADING_RATE: Gate = NEVER.or(&[EXT_fragment_shading_rate]);
const HIT: Gate = RAY_TRACING.only(RINT | RAHIT | RCHIT);
const RAY: Gate = RAY_TRACING.only(RINT | RAHIT | RCHIT | RMISS);

/// The members of `gl_PerVertex`, as outputs. Tessellation control shaders have them only inside `gl_out[]`.
#[rustfmt::skip]
pub static PER_VERTEX: &[VariableRow] = variables! {
    ALWAYS.only(SENDERS | TESC), Output High VEC4 Position = Position;
    ALWAYS.only(VERT), Output High FLOAT PointSize = PointSize;
    GEOMETRY_POINT_SIZE, Output High FLOAT PointSize = PointSize;
    TESSELLATION_POINT_SIZE.only(TESC | TESE), Output High FLOAT PointSize = PointSize;
    CLIP_DISTANCES.only(SENDERS | TESC), Output High FLOAT ClipDistance[] = ClipDistance;
    CULL_DISTANCES.only(SENDERS | TESC), Output High FLOAT CullDistance[] = CullDistance;
    OLD_OUTPUT.only(SENDERS | TESC), Output High VEC4 ClipVertex = ClipVertex;
    OLD_OUTPUT.only(SENDERS | TESC), Output High VEC4 FrontColor = FrontColor;
    OLD_OUTPUT.only(SENDERS | TESC), Output High VEC4 BackColor = BackColor;
    OLD_OUTPUT.only(SENDERS | TESC), Output High VEC4 FrontSecondaryColor = FrontSecondaryColor;
    OLD_OUTPUT.only(SENDERS | TESC), Output High VEC4 BackSecondaryColor = BackSecondaryColor;
    OLD_OUTPUT.only(SENDERS | TESC), Output High VEC4 TexCoord[] = TexCoord;
    OLD_OUTPUT.only(SENDERS | TESC), Output High FLOAT FogFragCoord = FogFragCoord;
};

/// The other inputs and outputs.
#[rustfmt::skip]
pub static VARIABLES: &[VariableRow] = variables! {
    ALWAYS.only(FRAG), Input High VEC4 FragCoord = FragCoord;
    ALWAYS.only(FRAG), Input High BOOL FrontFacing = FrontFacing;
    ALWAYS.only(FRAG), Input Medium VEC2 PointCoord = PointCoord;
    LEGACY.only(FRAG), Output Medium VEC4 FragColor = FragColor;
    LEGACY.only(FRAG), Output Medium VEC4 FragData[limits::DRAW_BUFFERS] = FragData;
    since(110, 300).only(FRAG), Output High FLOAT FragDepth = FragDepth;
    NEVER.or(&[EXT_frag_depth]).only(FRAG), Output High FLOAT FragDepthEXT = FragDepth;
    CLIP_DISTANCES.only(FRAG), Input High FLOAT ClipDistance[] = ClipDistance;
    CULL_DISTANCES.only(FRAG), Input High FLOAT CullDistance[] = CullDistance;
    GEOMETRY.only(FRAG), Input High INT PrimitiveID = PrimitiveId;
    FRAGMENT_LAYER, Input High INT Layer = Layer;
    since(430, NO).or(&[ARB_fragment_layer_viewport, OES_viewport_array]).only(FRAG),
        Input High INT ViewportIndex = ViewportIndex;
    SAMPLE_SHADING, Input Low INT SampleID = SampleId;
    SAMPLE_SHADING, Input Medium VEC2 SamplePosition = SamplePosition;
    SAMPLE_SHADING, Output High INT SampleMask[1] = SampleMask;
    since(400, 320).or(&[ARB_gpu_shader5, OES_sample_variables]).only(FRAG),
        Input High INT SampleMaskIn[1] = SampleMaskIn;
    since(450, 310).or(&[ARB_ES3_1_compatibility]).only(FRAG), Input High BOOL HelperInvocation = HelperInvocation;
    OLD_INPUT, Input High VEC4 Color = Color;
    OLD_INPUT, Input High VEC4 SecondaryColor = SecondaryColor;
    OLD_INPUT, Input High VEC4 TexCoord[] = TexCoord;
    OLD_INPUT, Input High FLOAT FogFragCoord = FogFragCoord;

    VULKAN.only(VERT), Input High INT VertexIndex = VertexId;
    VULKAN.only(VERT), Input High INT InstanceIndex = InstanceIndex;
    GLSL_130.only(VERT).opengl(), Input High INT VertexID = VertexId;
    since(140, 300).or(&[ARB_draw_instanced]).only(VERT).opengl(), Input High INT InstanceID = InstanceId;
    NEVER.or(&[ARB_draw_instanced]).only(VERT), Input High INT InstanceIDARB = InstanceId;
    DRAW_PARAMETERS, Input High INT DrawID = DrawId;
    DRAW_PARAMETERS, Input High INT BaseVertex = BaseVertex;
    DRAW_PARAMETERS, Input High INT BaseInstance = BaseInstance;
    ARB_DRAW_PARAMETERS, Input High INT DrawIDARB = DrawId;
    ARB_DRAW_PARAMETERS, Input High INT BaseVertexARB = BaseVertex;
    ARB_DRAW_PARAMETERS, Input High INT BaseInstanceARB = BaseInstance;
    OLD_ATTRIBUTE, Input High VEC4 Vertex = LegacyAttribute;
    OLD_ATTRIBUTE, Input High VEC3 Normal = LegacyAttribute;
    OLD_ATTRIBUTE, Input High VEC4 Color = LegacyAttribute;
    OLD_ATTRIBUTE, Input High VEC4 SecondaryColor = LegacyAttribute;
    OLD_ATTRIBUTE, Input High FLOAT FogCoord = LegacyAttribute;
    OLD_ATTRIBUTE, Input High VEC4 MultiTexCoord0 = LegacyAttribute;
    OLD_ATTRIBUTE, Input High VEC4 MultiTexCoord1 = LegacyAttribute;
    OLD_ATTRIBUTE, Input High VEC4 MultiTexCoord2 = LegacyAttribute;
    OLD_ATTRIBUTE, Input High VEC4 MultiTexCoord3 = LegacyAttribute;
    OLD_ATTRIBUTE, Input High VEC4 MultiTexCoord4 = LegacyAttribute;
    OLD_ATTRIBUTE, Input High VEC4 MultiTexCoord5 = LegacyAttribute;
    OLD_ATTRIBUTE, Input High VEC4 MultiTexCoord6 = LegacyAttribute;
    OLD_ATTRIBUTE, Input High VEC4 MultiTexCoord7 = LegacyAttribute;

    ALWAYS.only(TESC | TESE), Input High INT PatchVerticesIn = PatchVerticesIn;
    ALWAYS.only(TESC | TESE), Input High INT PrimitiveID = PrimitiveId;
    ALWAYS.only(TESC), Input High INT InvocationID = InvocationId;
    ALWAYS.only(TESC), Output High FLOAT TessLevelOuter[4] = TessLevelOuter;
    ALWAYS.only(TESC), Output High FLOAT TessLevelInner[2] = TessLevelInner;
    since(NO, 320).only(TESC), Output High VEC4 BoundingBox[2] = BoundingBox;
    NEVER.or(&[OES_primitive_bounding_box]).only(TESC), Output High VEC4 BoundingBoxOES[2] = BoundingBox;
    NEVER.or(&[EXT_primitive_bounding_box]).only(TESC), Output High VEC4 BoundingBoxEXT[2] = BoundingBox;
    ALWAYS.only(TESE), Input High FLOAT TessLevelOuter[4] = TessLevelOuter;
    ALWAYS.only(TESE), Input High FLOAT TessLevelInner[2] = TessLevelInner;
    ALWAYS.only(TESE), Input High VEC3 TessCoord = TessCoord;

    ALWAYS.only(GEOM), Input High INT PrimitiveIDIn = PrimitiveId;
    INSTANCED_GEOMETRY.only(GEOM), Input High INT InvocationID = InvocationId;
    ALWAYS.only(GEOM), Output High INT PrimitiveID = PrimitiveId;
    ALWAYS.only(GEOM), Output High INT Layer = Layer;
    VIEWPORTS.only(GEOM), Output High INT ViewportIndex = ViewportIndex;
    EARLY_LAYERS, Output High INT Layer = Layer;
    EARLY_LAYERS, Output High INT ViewportIndex = ViewportIndex;

    ALWAYS.only(GROUPED), Input High UVEC3 NumWorkGroups = NumWorkGroups;
    ALWAYS.only(GROUPED), Input High UVEC3 WorkGroupID = WorkGroupId;
    ALWAYS.only(GROUPED), Input High UVEC3 LocalInvocationID = LocalInvocationId;
    ALWAYS.only(GROUPED), Input High UVEC3 GlobalInvocationID = GlobalInvocationId;
    ALWAYS.only(GROUPED), Input High UINT LocalInvocationIndex = LocalInvocationIndex;

    NEVER.or(&[EXT_multiview]).only(!COMP & !RAY_STAGES), Input High INT ViewIndex = ViewIndex;
    BARYCENTRICS, Input High VEC3 BaryCoordEXT = BaryCoord;
    BARYCENTRICS, Input High VEC3 BaryCoordNoPerspEXT = BaryCoordNoPersp;
    SHADING_RATE.only(FRAG), Input High INT ShadingRateEXT = ShadingRate;
    SHADING_RATE.only(VERT | GEOM), Output High INT PrimitiveShadingRateEXT = PrimitiveShadingRate;
    SUBGROUPS, Input High UINT SubgroupSize = SubgroupSize;
    SUBGROUPS, Input High UINT SubgroupInvocationID = SubgroupInvocationId;
    SUBGROUPS.only(GROUPED), Input High UINT NumSubgroups = NumSubgroups;
    SUBGROUPS.only(GROUPED), Input High UINT SubgroupID = SubgroupId;
    BALLOTS, Input High UVEC4 SubgroupEqMask = SubgroupEqMask;
    BALLOTS, Input High UVEC4 SubgroupGeMask = SubgroupGeMask;
    BALLOTS, Input High UVEC4 SubgroupGtMask = SubgroupGtMask;
    BALLOTS, Input High UVEC4 SubgroupLeMask = SubgroupLeMask;
    BALLOTS, Input High UVEC4 SubgroupLtMask = SubgroupLtMask;
    MESHES.only(MESH), Output High UINT PrimitivePointIndicesEXT[] = PrimitivePointIndices;
    MESHES.only(MESH), Output High UVEC2 PrimitiveLineIndicesEXT[] = PrimitiveLineIndices;
    MESHES.only(MESH), Output High UVEC3 PrimitiveTriangleIndicesEXT[] = PrimitiveTriangleIndices;
    MESHES.only(MESH | TASK), Input High INT DrawID = DrawId;
    RAY_TRACING.only(RAY_STAGES), Input High UVEC3 LaunchIDEXT = LaunchId;
    RAY_TRACING.only(RAY_STAGES), Input High UVEC3 LaunchSizeEXT = LaunchSize;
    HIT, Input High INT PrimitiveID = PrimitiveId;
    HIT, Input High INT InstanceID = InstanceId;
    HIT, Input High INT InstanceCustomIndexEXT = InstanceCustomIndex;
    HIT, Input High INT GeometryIndexEXT = GeometryIndex;
    HIT, Input High VEC3 ObjectRayOriginEXT = ObjectRayOrigin;
    HIT, Input High VEC3 ObjectRayDirectionEXT = ObjectRayDirection;
    HIT, Input High MAT4X3 ObjectToWorldEXT = ObjectToWorld;
    HIT, Input High MAT4X3 WorldToObjectEXT = WorldToObject;
    RAY, Input High VEC3 WorldRayOriginEXT = WorldRayOrigin;
    RAY, Input High VEC3 WorldRayDirectionEXT = WorldRayDirection;
    RAY, Input High FLOAT RayTminEXT = RayTmin;
    RAY, Input High FLOAT RayTmaxEXT = RayTmax;
    RAY, Input High UINT IncomingRayFlagsEXT = IncomingRayFlags;
    RAY_TRACING.only(RAHIT | RCHIT), Input High FLOAT HitTEXT = RayTmax;
    RAY_TRACING.only(RAHIT | RCHIT), Input High UINT HitKindEXT = HitKind;
    NEVER.or(&[EXT_ray_tracing_position_fetch]).only(RAHIT | RCHIT),
        Input High VEC3 HitTriangleVertexPositionsEXT[3] = HitTriangleVertexPositions;
};

/// The members of `gl_MeshVerticesEXT[]`.
#[rustfmt::skip]
pub static MESH_VERTEX: &[VariableRow] = variables! {
    MESHES, Output High VEC4 Position = Position;
    MESHES, Output High FLOAT PointSize = PointSize;
    MESHES, Output High FLOAT ClipDistance[] = ClipDistance;
    MESHES, Output High FLOAT CullDistance[] = CullDistance;
};

/// The members of `gl_MeshPrimitivesEXT[]`.
#[rustfmt::skip]
pub static MESH_PRIMITIVE: &[VariableRow] = variables! {
    MESHES, Output High INT PrimitiveID = PrimitiveId;
    MESHES, Output High INT Layer = Layer;
    MESHES, Output High INT ViewportIndex = ViewportIndex;
    MESHES, Output High BOOL CullPrimitiveEXT = CullPrimitive;
    SHADING_RATE, Output High INT PrimitiveShadingRateEXT = PrimitiveShadingRate;
};

/// Built-in uniforms of one type, whose names follow `gl_`.
pub struct UniformRow {
    pub gate: Gate,
    pub element: UniformType,
    pub size: Option<u32>,
    pub names: &'static str,
}

pub enum UniformType {
    Is(Type),
    /// A struct's name, and its members' types and names.
    Struct(&'static str, &'static [(Type, &'static str)]),
}

const fn state(element: UniformType, arrayed: bool, names: &'static str) -> UniformRow {
    UniformRow { gate: COMPATIBILITY, element, size: if arrayed { Some(LEGACY_UNITS) } else { None }, names }
}

#[rustfmt::skip]
pub static UNIFORMS: &[UniformRow] = {
    use UniformType::{Is, Struct};
    &[
        UniformRow {
            gate: ALWAYS.opengl(),
            ..state(Struct("gl_DepthRangeParameters", &[(FLOAT, "near far diff")]), false, "DepthRange")
        },
        UniformRow { gate: SAMPLE_SHADING.opengl(), ..state(Is(INT), false, "NumSamples") },
        state(Is(MAT4), false, "ModelViewMatrix ProjectionMatrix ModelViewProjectionMatrix ModelViewMatrixInverse \
            ProjectionMatrixInverse ModelViewProjectionMatrixInverse ModelViewMatrixTranspose \
            ProjectionMatrixTranspose ModelViewProjectionMatrixTranspose ModelViewMatrixInverseTranspose \
            ProjectionMatrixInverseTranspose ModelViewProjectionMatrixInverseTranspose"),
        state(Is(MAT4), true, "TextureMatrix TextureMatrixInverse TextureMatrixTranspose \
            TextureMatrixInverseTranspose"),
        state(Is(MAT3), false, "NormalMatrix"),
        state(Is(FLOAT), false, "NormalScale"),
        state(Is(VEC4), true, "ClipPlane TextureEnvColor EyePlaneS EyePlaneT EyePlaneR EyePlaneQ ObjectPlaneS \
            ObjectPlaneT ObjectPlaneR ObjectPlaneQ"),
        state(Struct("gl_PointParameters", &[(FLOAT, "size sizeMin sizeMax fadeThresholdSize \
            distanceConstantAttenuation distanceLinearAttenuation distanceQuadraticAttenuation")]), false, "Point"),
        state(Struct("gl_MaterialParameters", &[(VEC4, "emission ambient diffuse specular"), (FLOAT, "shininess")]),
            false, "FrontMaterial BackMaterial"),
        state(Struct("gl_LightSourceParameters", &[(VEC4, "ambient diffuse specular position halfVector"),
            (VEC3, "spotDirection"), (FLOAT, "spotExponent spotCutoff spotCosCutoff constantAttenuation \
            linearAttenuation quadraticAttenuation")]), true, "LightSource"),
        state(Struct("gl_LightModelParameters", &[(VEC4, "ambient")]), false, "LightModel"),
        state(Struct("gl_LightModelProducts", &[(VEC4, "sceneColor")]), false,
            "FrontLightModelProduct BackLightModelProduct"),
        state(Struct("gl_LightProducts", &[(VEC4, "ambient diffuse specular")]), true,
            "FrontLightProduct BackLightProduct"),
        state(Struct("gl_FogParameters", &[(VEC4, "color"), (FLOAT, "density start end scale")]), false, "Fog"),
    ]
};
