//! Declarations in Vulkan GLSL (GL_KHR_vulkan_glsl), and those of mesh and ray tracing shaders.

use glisk_syntax::ast::{self, QualifierWord::*};
use glisk_syntax::{Span, Stage};
use rustc_hash::FxHashMap;

use super::Checker;
use super::layout_items::Key;
use super::qualifiers::{PAYLOAD, PRECISION, Written, words};
use crate::builtins::variables::{MESH_PRIMITIVE, MESH_VERTEX};
use crate::extension::Extension::*;
use crate::gate::{MESH, RAHIT, RCALL, RCHIT, RGEN, RINT, RMISS, TASK};
use crate::types::Summary;
use crate::{
    ArraySize, ExprId, Member, Opaque, Packing, Payload, Qualifiers, Storage, Struct, Variable, features, rules,
};

/// The built-in outputs of a mesh shader: each instance, its block, and whether it is per primitive.
const MESH_BLOCKS: [(&str, &str, bool); 2] =
    [("gl_MeshVerticesEXT", "gl_MeshPerVertexEXT", false), ("gl_MeshPrimitivesEXT", "gl_MeshPerPrimitiveEXT", true)];

impl Checker<'_> {
    pub(super) fn start_vulkan(&mut self) {
        self.module.vulkan = true;
        self.dialect.extensions |= KHR_vulkan_glsl.bit();
        if !self.is_es() {
            // Vulkan needs locations and bindings in every version.
            let placing = [ARB_explicit_attrib_location, ARB_separate_shader_objects, ARB_shading_language_420pack];
            placing.into_iter().for_each(|extension| self.dialect.extensions |= extension.bit());
        }
        self.defaults.uniform.packing = Some(Packing::Std140);
        self.defaults.buffer.packing = Some(Packing::Std430);
    }

    /// Checks what only one variable can claim.
    pub(super) fn finish_vulkan(&mut self) {
        if matches!(self.module.stage, Stage::Compute | Stage::Task | Stage::Mesh) {
            self.module.layout.local_size.get_or_insert([1; 3]);
        }
        let (mut claims, mut faults) = (FxHashMap::default(), Vec::new());
        for variable in self.module.variables.items() {
            let layout = &variable.qualifiers.layout;
            let claim = match variable.storage {
                Storage::Global if layout.constant_id.is_some() => {
                    ("constant with this `constant_id`", layout.constant_id)
                }
                Storage::Uniform if layout.push_constant => ("`push_constant` block", None),
                Storage::Buffer if layout.shader_record => ("`shaderRecordEXT` block", None),
                Storage::Payload(Payload::Ray) if layout.location.is_some() => {
                    ("payload at this location", layout.location)
                }
                Storage::Payload(Payload::Task) => ("`taskPayloadSharedEXT` variable", None),
                _ => continue,
            };
            faults.extend(claims.insert(claim, variable.span).map(|first| (claim.0, variable.span, first)));
        }
        for (what, span, first) in faults {
            self.error(&rules::LOCATION_OVERLAP, span, format!("there can be only one {what}"))
                .label(first, "the other");
        }
    }

    pub(super) fn vulkan_uniform(&mut self, variable: &Variable) {
        let is_subpass = matches!(self.types.innermost(variable.ty).opaque(), Some(Opaque::Subpass(_)));
        if self.types.innermost(variable.ty).opaque().is_none() && !self.contains(variable.ty, Summary::HAS_ERROR) {
            let message = format!("in Vulkan, a uniform {} must be in a block", self.quote(variable.ty));
            self.error(&rules::REMOVED, variable.span, message)
                .help("put it in `layout(binding = 0) uniform Name { ... };` or a `push_constant` block");
        } else if is_subpass && variable.qualifiers.layout.input_attachment_index.is_none() {
            self.error(&rules::INVALID_LAYOUT, variable.span, "a subpass input needs an `input_attachment_index`");
        }
    }

    pub(super) fn specialization_constant(&mut self, variable: &mut Variable, written: &Written) {
        let what = "a specialisation constant";
        self.allow_words(written, PRECISION | words(&[Const]), what);
        self.allow_layout(written, what, |key| key == Key::ConstantId);
        let is_scalar = variable.ty.numeric().is_some_and(|numeric| numeric.is_scalar());
        if !self.contains(variable.ty, Summary::HAS_ERROR) && !(is_scalar && variable.qualifiers.constant) {
            self.error(&rules::INVALID_LAYOUT, variable.span, "only a `const` scalar can have a `constant_id`");
        }
        (variable.specialized, self.specializes) = (true, true);
    }

    /// An array of descriptors with no size and a variable index has as many as the host binds.
    pub(super) fn unbound_array(&mut self, array: ExprId) {
        let root = self.module.root_variable(array);
        if let Some((root, (element, _))) = root.zip(self.types.as_array(self.module[array].ty)) {
            self.module.variables[root].ty = self.types.array(element, ArraySize::Runtime);
        }
    }

    /// The storage of a declaration with one of the [`PAYLOAD`] words.
    pub(super) fn payload(&mut self, written: &Written) -> Storage {
        let kinds = [
            (RayPayload, Payload::Ray, RGEN | RCHIT | RMISS),
            (RayPayloadIn, Payload::IncomingRay, RAHIT | RCHIT | RMISS),
            (HitAttribute, Payload::HitAttribute, RINT | RAHIT | RCHIT),
            (CallableData, Payload::Callable, RGEN | RCHIT | RMISS | RCALL),
            (CallableDataIn, Payload::IncomingCallable, RCALL),
            (TaskPayload, Payload::Task, TASK | MESH),
        ];
        let (word, kind, stages) = kinds.into_iter().find(|row| written.has(row.0)).unwrap_or(kinds[0]);
        self.require(&features::ALWAYS.only(stages), written.span(PAYLOAD), format_args!("`{word}`"));
        Storage::Payload(kind)
    }

    pub(super) fn check_payload(&mut self, written: &Written) {
        self.allow_words(written, PAYLOAD | PRECISION | words(&[Precise]), "a payload");
        self.allow_layout(written, "a payload", |key| key == Key::Location);
    }

    /// Marks the payload that a call names by its location as used.
    pub(super) fn use_payload(&mut self, callable: bool, location: ExprId) {
        let Some(&[value]) = self.module.value(location) else { return };
        if let Some(payload) = self.module.payload(callable, value.bits as u32) {
            let variable = &mut self.module.variables[payload];
            (variable.read, variable.written) = (true, true);
        } else {
            let word = if callable { CallableData } else { RayPayload };
            let message = format!("no `{word}` has the location {}", value.number());
            self.error(&rules::INVALID_ARGUMENT, self.module[location].span, message);
        }
    }

    /// `gl_MeshVerticesEXT` or `gl_MeshPrimitivesEXT`, if that is `name` and the shader has it.
    pub(super) fn mesh_block(&mut self, name: &str) -> Option<Variable> {
        let (_, block, per_primitive) = MESH_BLOCKS.into_iter().find(|row| row.0 == name)?;
        self.has(&features::MESHES.only(MESH)).then_some(())?;
        let members = self.mesh_members(per_primitive);
        let block = self.types.add_struct(Struct { name: block.into(), span: Span::NONE, is_block: true, members });
        let (ty, qualifiers) =
            (self.types.array(block, ArraySize::Unsized), Qualifiers { per_primitive, ..Qualifiers::default() });
        let mut variable = Variable::new(name, ty, Span::NONE, Storage::Output, qualifiers);
        self.shape_per_vertex(&mut variable);
        Some(variable)
    }

    fn mesh_members(&mut self, per_primitive: bool) -> Vec<Member> {
        let (rows, dialect) = (if per_primitive { MESH_PRIMITIVE } else { MESH_VERTEX }, self.dialect);
        let mut members: Vec<_> =
            rows.iter().filter(|row| dialect.has(&row.gate)).map(|row| self.builtin_member(row)).collect();
        members.iter_mut().for_each(|member| member.qualifiers.per_primitive = per_primitive);
        members
    }

    /// Tags the members, if `block` redeclares one of a mesh shader's outputs.
    pub(super) fn redeclare_mesh_block(&mut self, block: &ast::Block, members: &mut [Member]) -> bool {
        let names = (block.instance.map_or("", |instance| self.name(instance.name.name)), self.name(block.name.name));
        let row = MESH_BLOCKS.into_iter().find(|row| (row.0, row.1) == names && self.stage == Some(Stage::Mesh));
        let Some((_, name, per_primitive)) = row else { return false };
        let known = self.mesh_members(per_primitive);
        for member in members {
            let fits = |known: &&Member| {
                known.name == member.name && self.types.innermost(known.ty) == self.types.innermost(member.ty)
            };
            member.builtin = known.iter().find(fits).and_then(|known| known.builtin);
            if member.builtin.is_none() {
                self.error(
                    &rules::INVALID_REDECLARATION,
                    member.span,
                    format!("`{name}` has no `{}` of this type", member.name),
                );
            }
        }
        true
    }
}
