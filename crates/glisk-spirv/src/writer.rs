//! The binary form: instructions, sections and the header (SPIR-V 1.6, 2.3 and 2.4).

use spirv::{Capability, Decoration, Op};

/// The number of a result.
pub type Id = u32;

/// The most words in one instruction.
pub const MAX_WORDS: usize = 0xffff;
/// The most bytes of text in one instruction, leaving room for its other operands.
pub const MAX_TEXT: usize = 4 * (MAX_WORDS - 8);

/// Consecutive instructions.
#[derive(Default)]
pub struct Section {
    pub words: Vec<u32>,
    /// Whether an instruction was too long to encode.
    pub overflowed: bool,
}

impl Section {
    fn with_capacity(words: usize) -> Self {
        Self { words: Vec::with_capacity(words), overflowed: false }
    }

    #[inline]
    pub fn add(&mut self, op: Op, operands: &[u32]) {
        self.add_parts(op, operands, &[]);
    }

    #[inline]
    pub fn add_parts(&mut self, op: Op, first: &[u32], rest: &[u32]) {
        self.start(op, first.len() + rest.len());
        self.words.extend_from_slice(first);
        self.words.extend_from_slice(rest);
    }

    /// An instruction with a string among its operands.
    pub fn add_text(&mut self, op: Op, before: &[u32], text: &str, after: &[u32]) {
        let (whole, rest) = text.as_bytes().as_chunks();
        self.start(op, before.len() + whole.len() + 1 + after.len());
        self.words.extend_from_slice(before);
        self.words.extend(whole.iter().copied().map(u32::from_le_bytes));
        self.words.push(rest.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte)));
        self.words.extend_from_slice(after);
    }

    #[inline]
    fn start(&mut self, op: Op, operands: usize) {
        self.overflowed |= operands >= MAX_WORDS;
        self.words.push((operands as u32 + 1) << 16 | op as u32);
    }
}

/// A module whose sections are written in any order.
#[derive(Default)]
pub struct Writer {
    /// The minor version of SPIR-V.
    pub minor: u8,
    last_id: Id,
    capabilities: Vec<Capability>,
    extensions: Vec<&'static str>,
    pub imports: Section,
    /// The entry point and its modes.
    pub entry: Section,
    pub sources: Section,
    pub names: Section,
    pub annotations: Section,
    /// Types, constants and global variables.
    pub globals: Section,
    pub code: Section,
}

impl Writer {
    pub fn new(minor: u8, expressions: usize) -> Self {
        Self {
            minor,
            capabilities: vec![Capability::Shader],
            names: Section::with_capacity(256),
            annotations: Section::with_capacity(256),
            globals: Section::with_capacity(512),
            code: Section::with_capacity(5 * expressions + 64),
            ..Self::default()
        }
    }

    #[inline]
    pub fn id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    pub fn last_id(&self) -> Id {
        self.last_id
    }

    /// Declares a type.
    pub fn declare(&mut self, op: Op, operands: &[u32]) -> Id {
        let id = self.id();
        self.globals.add_parts(op, &[id], operands);
        id
    }

    /// Declares a constant or a global variable.
    pub fn define(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        let id = self.id();
        self.globals.add_parts(op, &[ty, id], operands);
        id
    }

    pub fn decorate(&mut self, id: Id, decoration: Decoration, operands: &[u32]) {
        self.annotations.add_parts(Op::Decorate, &[id, decoration as u32], operands);
    }

    /// Decorates a member of the struct `id`, or with `None`, `id` itself.
    pub fn decorate_part(&mut self, (id, member): (Id, Option<u32>), decoration: Decoration, operands: &[u32]) {
        match member {
            Some(member) => self.annotations.add_parts(Op::MemberDecorate, &[id, member, decoration as u32], operands),
            None => self.decorate(id, decoration, operands),
        }
    }

    /// Declares a capability, and the extension that brings it unless this version has it already.
    pub fn require(&mut self, capability: Capability) {
        if !self.has(capability) {
            self.capabilities.push(capability);
            if let Some((name, _)) = extension_of(capability).filter(|&(_, core)| self.minor < core) {
                self.extend(name);
            }
        }
    }

    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains(&capability)
    }

    pub fn extend(&mut self, extension: &'static str) {
        if !self.extensions.contains(&extension) {
            self.extensions.push(extension);
        }
    }

    /// The whole module, unless an instruction is too long.
    pub fn finish(self) -> Option<Vec<u32>> {
        let addressing = match self.has(Capability::PhysicalStorageBufferAddresses) {
            true => spirv::AddressingModel::PhysicalStorageBuffer64,
            false => spirv::AddressingModel::Logical,
        };
        let later = [self.entry, self.sources, self.names, self.annotations, self.globals, self.code];
        let mut all = Section::with_capacity(later.iter().map(|section| section.words.len()).sum::<usize>() + 128);
        all.words.extend([spirv::MAGIC_NUMBER, 1 << 16 | u32::from(self.minor) << 8, 0, self.last_id + 1, 0]);
        self.capabilities.iter().for_each(|&capability| all.add(Op::Capability, &[capability as u32]));
        self.extensions.iter().for_each(|name| all.add_text(Op::Extension, &[], name, &[]));
        all.words.extend(self.imports.words);
        all.add(Op::MemoryModel, &[addressing as u32, spirv::MemoryModel::GLSL450 as u32]);
        later.iter().for_each(|section| all.words.extend_from_slice(&section.words));
        later.iter().all(|section| !section.overflowed).then_some(all.words)
    }
}

/// The extension that has a capability, and the minor version that took it up.
fn extension_of(capability: Capability) -> Option<(&'static str, u8)> {
    use Capability::*;
    const NEVER: u8 = u8::MAX;
    Some(match capability {
        DrawParameters => ("SPV_KHR_shader_draw_parameters", 3),
        MultiView => ("SPV_KHR_multiview", 3),
        StorageBuffer16BitAccess
        | UniformAndStorageBuffer16BitAccess
        | StoragePushConstant16
        | StorageInputOutput16 => ("SPV_KHR_16bit_storage", 3),
        StorageBuffer8BitAccess | UniformAndStorageBuffer8BitAccess | StoragePushConstant8 => {
            ("SPV_KHR_8bit_storage", 5)
        }
        ShaderNonUniform | RuntimeDescriptorArray => ("SPV_EXT_descriptor_indexing", 5),
        PhysicalStorageBufferAddresses => ("SPV_KHR_physical_storage_buffer", 5),
        DemoteToHelperInvocation => ("SPV_EXT_demote_to_helper_invocation", 6),
        ShaderViewportIndexLayerEXT => ("SPV_EXT_shader_viewport_index_layer", NEVER),
        SubgroupVoteKHR => ("SPV_KHR_subgroup_vote", NEVER),
        AtomicStorageOps => ("SPV_KHR_shader_atomic_counter_ops", NEVER),
        AtomicFloat32AddEXT | AtomicFloat64AddEXT => ("SPV_EXT_shader_atomic_float_add", NEVER),
        FragmentBarycentricKHR => ("SPV_KHR_fragment_shader_barycentric", NEVER),
        FragmentShadingRateKHR => ("SPV_KHR_fragment_shading_rate", NEVER),
        MeshShadingEXT => ("SPV_EXT_mesh_shader", NEVER),
        RayTracingKHR => ("SPV_KHR_ray_tracing", NEVER),
        RayQueryKHR => ("SPV_KHR_ray_query", NEVER),
        RayTracingPositionFetchKHR | RayQueryPositionFetchKHR => ("SPV_KHR_ray_tracing_position_fetch", NEVER),
        _ => return None,
    })
}
