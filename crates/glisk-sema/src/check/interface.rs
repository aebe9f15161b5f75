//! Inputs, outputs and uniforms (GLSL 4.60, Input Variables, Output Variables and Uniform Variables).

use glisk_syntax::ast::QualifierWord::*;
use glisk_syntax::{Span, Stage};

use super::Checker;
use super::layout_items::Key;
use super::qualifiers::{AUXILIARY, INTERPOLATION, MEMORY, PRECISION, STORAGE, SUBROUTINE, Words, Written, words};
use crate::extension::Extension::*;
use crate::gate::{NO, since};
use crate::types::Summary;
use crate::{
    BuiltinVariable, Interpolation, Opaque, Qualifiers, Scalar, Storage, Type, Variable, features, limits, rules,
};

/// The part that an input or an output plays.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Attribute,
    Varying,
    FragmentOutput,
}

impl Checker<'_> {
    pub(super) fn role(&self, storage: Storage) -> Role {
        match (self.stage, storage) {
            (Some(Stage::Vertex), Storage::Input) => Role::Attribute,
            (Some(Stage::Fragment), Storage::Output) => Role::FragmentOutput,
            _ => Role::Varying,
        }
    }

    /// Such as "a vertex input".
    pub(super) fn describe(&self, storage: Storage) -> String {
        let stage = self.stage.map_or("stage".into(), |stage| stage.to_string());
        format!("a {stage} {}", if storage == Storage::Input { "input" } else { "output" })
    }

    pub(super) fn can_be_invariant(&self, storage: Storage) -> bool {
        match (storage, self.role(storage)) {
            (Storage::Output, Role::FragmentOutput) => self.at_least(130, 100),
            (Storage::Output, _) => true,
            (Storage::Input, Role::Varying) => !self.at_least(430, 300),
            _ => false,
        }
    }

    /// The words that an input or an output can have.
    pub(super) fn interface_words(&self, storage: Storage) -> Words {
        let patches = matches!(
            (self.stage, storage),
            (None, _) | (Some(Stage::TessControl), Storage::Output) | (Some(Stage::TessEvaluation), Storage::Input)
        );
        let optional = [
            (self.role(storage) == Role::Varying, INTERPOLATION | (AUXILIARY & !words(&[Patch]))),
            (patches, words(&[Patch])),
            (matches!(self.stage, None | Some(Stage::Mesh | Stage::Fragment)), words(&[PerPrimitive])),
            (self.can_be_invariant(storage), words(&[Invariant])),
        ];
        optional
            .into_iter()
            .filter(|&(allowed, _)| allowed)
            .fold(STORAGE | PRECISION | words(&[Precise]), |set, (_, more)| set | more)
    }

    pub(super) fn interface_variable(&mut self, variable: &mut Variable, written: &Written) {
        let (storage, span) = (variable.storage, variable.span);
        let (role, what) = (self.role(storage), self.describe(storage));
        if let Some(stage) = self.stage.filter(|&stage| stage >= Stage::Compute || stage == Stage::Task) {
            self.error(&rules::WRONG_STAGE, span, format!("a {stage} shader has no inputs or outputs of its own"));
            return;
        }
        let allowed = self.interface_words(storage);
        self.allow_words(written, if written.has(Varying) { allowed & !INTERPOLATION } else { allowed }, &what);
        self.allow_layout(written, &what, |key| match key {
            Key::Location | Key::Component => !written.has(Attribute) && !written.has(Varying),
            Key::Index => role == Role::FragmentOutput,
            Key::Stream | Key::XfbBuffer | Key::XfbOffset | Key::XfbStride => storage == Storage::Output,
            _ => false,
        });
        let ty = self.shape_per_vertex(variable);
        self.check_interface_type(ty, &variable.qualifiers, storage, span);
        self.check_location(written, ty, storage, written.layout.get(Key::Location).is_some());
        if storage == Storage::Output {
            variable.qualifiers.invariant |= self.defaults.all_invariant;
            self.place_output(&mut variable.qualifiers, written, ty);
        }
    }

    /// Checks the type of an input, an output or a member of such a block, for one vertex.
    pub(super) fn check_interface_type(&mut self, ty: Type, qualifiers: &Qualifiers, storage: Storage, span: Span) {
        let (role, what) = (self.role(storage), self.describe(storage));
        let (element, dimensions) = (self.types.innermost(ty), self.types.dimensions(ty).count());
        let forbidden = match role {
            Role::Attribute => Summary::HAS_BOOL | Summary::HAS_STRUCT,
            Role::Varying => Summary::HAS_BOOL,
            Role::FragmentOutput => Summary::HAS_BOOL | Summary::HAS_STRUCT | Summary::HAS_DOUBLE | Summary::HAS_MATRIX,
        };
        let allowed = if self.stage == Some(Stage::Mesh) && qualifiers.per_primitive { Summary::HAS_BOOL } else { 0 };
        let ends = matches!((self.stage, storage), (Some(Stage::Vertex), Storage::Output) | (Some(Stage::Fragment), _));
        let nested = self.types.as_struct(element).is_some_and(|definition| {
            dimensions > 0 || definition.members.iter().any(|member| member.ty.numeric().is_none())
        });
        if self.contains(ty, forbidden & !allowed)
            || (self.is_es() && (ends || qualifiers.patch && storage == Storage::Output) && (nested || dimensions > 1))
        {
            self.error(&rules::INVALID_TYPE, span, format!("{what} cannot be {}", self.quote(ty)));
            return;
        }
        let doubles = since(410, NO).or(&[ARB_vertex_attrib_64bit]);
        let needs = [
            (Summary::HAS_INTEGER, true, features::GLSL_130),
            (Summary::HAS_STRUCT, true, since(150, 300)),
            (Summary::HAS_ARRAY, role == Role::Attribute, since(150, NO)),
            (Summary::HAS_DOUBLE, role == Role::Attribute, doubles),
        ];
        if let Some((.., gate)) =
            needs.iter().find(|(contents, applies, gate)| *applies && self.contains(ty, *contents) && !self.has(gate))
        {
            self.unavailable(gate, span, &format!("{what} of type {}", self.quote(ty)));
            return;
        }
        let interpolated = role == Role::Varying
            && ends
            && (storage == Storage::Input || self.dialect.version == glisk_syntax::Version::es(300));
        if interpolated
            && self.contains(ty, Summary::HAS_INTEGER | Summary::HAS_DOUBLE)
            && !matches!(qualifiers.interpolation, Some(Interpolation::Flat | Interpolation::PerVertex))
        {
            self.error(&rules::MISSING_FLAT, span, format!("{what} of type {} must be `flat`", self.quote(ty)))
                .help("write `flat` before `in` or `out`");
        }
    }

    /// Checks `location`, `component` and `index`. `located` is whether there is a location, perhaps a block's.
    pub(super) fn check_location(&mut self, written: &Written, ty: Type, storage: Storage, located: bool) {
        let role = self.role(storage);
        if let Some((_, span)) = written.layout.get(Key::Location) {
            let between_stages = role == Role::Varying && self.stage.is_some();
            let gate = if between_stages { features::VARYING_LOCATIONS } else { features::ATTRIBUTE_LOCATIONS };
            self.require(&gate, span, format_args!("`location` on {}", self.describe(storage)));
            // The linker checks the range of the others.
            if between_stages {
                self.check_range(written, Key::Location, self.types.locations(ty, false), limits::VARYINGS);
            }
        }
        if let Some((_, span)) =
            written.layout.get(Key::Index).filter(|&(index, _)| index > 1 || !located || self.is_es())
        {
            self.error(&rules::INVALID_LAYOUT, span, "`index` must be 0 or 1, and needs a `location` and desktop GLSL");
        }
        let Some((component, span)) = written.layout.get(Key::Component) else { return };
        let fault = match self.types.innermost(ty).numeric().filter(|numeric| !numeric.is_matrix()) {
            _ if !located => "`component` needs a `location`",
            None => "only scalars, vectors and arrays of them can have a `component`",
            Some(numeric) if numeric.scalar == Scalar::Double && component % 2 == 1 => {
                "a double must start at component 0 or 2"
            }
            Some(numeric) if component + u32::from(numeric.rows) * numeric.scalar.bytes() / 4 > 4 => {
                "this does not fit in the four components of a location"
            }
            Some(_) => return,
        };
        self.error(&rules::INVALID_LAYOUT, span, fault);
    }

    /// Gives an output its stream and its transform feedback buffer, and checks its place in that.
    pub(super) fn place_output(&mut self, qualifiers: &mut Qualifiers, written: &Written, ty: Type) {
        let layout = &mut qualifiers.layout;
        layout.stream = layout.stream.or(self.defaults.stream);
        layout.xfb_buffer = layout.xfb_buffer.or(self.defaults.xfb_buffer);
        self.declare_stride(written, layout.xfb_buffer.unwrap_or(0));
        let unit = if self.contains(ty, Summary::HAS_DOUBLE) { 8 } else { 4 };
        if let Some((offset, span)) = written.layout.get(Key::XfbOffset) {
            if offset % unit != 0 {
                self.error(&rules::INVALID_LAYOUT, span, format!("`xfb_offset` must be a multiple of {unit} here"));
            } else if self.contains(ty, Summary::HAS_UNSIZED) {
                self.error(&rules::INVALID_LAYOUT, span, "an array with no size cannot have an `xfb_offset`");
            }
        }
    }

    pub(super) fn uniform(&mut self, variable: &mut Variable, written: &Written) {
        let (ty, span) = (variable.ty, variable.span);
        let opaque = self.types.innermost(ty).opaque();
        let (image, counter) = (matches!(opaque, Some(Opaque::Image(_))), opaque == Some(Opaque::AtomicCounter));
        let subroutine = self.contains(ty, Summary::HAS_SUBROUTINE);
        if self.module.vulkan {
            self.vulkan_uniform(variable);
        }
        if ty == Type::ERROR
            || (opaque.is_none() && written.words & !PRECISION == words(&[Uniform]) && written.layout.0.is_empty())
        {
            return;
        }
        let extra = if image {
            MEMORY
        } else if subroutine {
            SUBROUTINE
        } else {
            0
        };
        let what = format!("a uniform {}", self.quote(ty));
        self.allow_words(written, STORAGE | PRECISION | words(&[Precise]) | extra, &what);
        self.allow_layout(written, &what, |key| match key {
            Key::Location => !counter,
            Key::Binding | Key::Set => opaque.is_some(),
            Key::InputAttachment => matches!(opaque, Some(Opaque::Subpass(_))),
            Key::Offset => counter,
            Key::Format(_) => image,
            _ => false,
        });
        if let Some((_, span)) = written.layout.get(Key::Location) {
            self.require(&features::UNIFORM_LOCATIONS, span, "`location` on a uniform");
            let limit = if subroutine { limits::SUBROUTINES } else { limits::UNIFORM_LOCATIONS };
            self.check_range(written, Key::Location, self.types.uniform_locations(ty), limit);
        }
        let count = self.types.scalar_count(ty).max(1);
        match opaque {
            Some(Opaque::Sampler(_)) => self.check_range(written, Key::Binding, count, limits::TEXTURE_UNITS),
            Some(Opaque::Image(texture)) => {
                self.check_range(written, Key::Binding, count, limits::IMAGES);
                self.check_image_format(&variable.qualifiers, texture.scalar, span);
            }
            Some(Opaque::AtomicCounter) => {
                self.check_range(written, Key::Binding, 1, limits::COUNTER_BINDINGS);
                self.place_counter(&mut variable.qualifiers, count, span);
            }
            _ => {}
        }
    }

    fn check_image_format(&mut self, qualifiers: &Qualifiers, scalar: Scalar, span: Span) {
        let memory = qualifiers.memory;
        let fault = match qualifiers.layout.format {
            None if self.is_es() => "an image needs a format, such as `layout(rgba8)`",
            None if !memory.writeonly && !self.has(&features::NEVER.or(&[EXT_shader_image_load_formatted])) => {
                "an image needs a format, such as `layout(rgba8)`, unless it is `writeonly`"
            }
            Some(format) if format.scalar() != scalar => {
                "the format and the image's type disagree on float, int or uint"
            }
            Some(format) if self.is_es() && !format.is_one_word() && !memory.readonly && !memory.writeonly => {
                "in GLSL ES, an image of this format must be `readonly` or `writeonly`"
            }
            _ => return,
        };
        self.error(&rules::INVALID_LAYOUT, span, fault);
    }

    /// Counters follow each other in their buffer unless an offset is given.
    fn place_counter(&mut self, qualifiers: &mut Qualifiers, count: u32, span: Span) {
        let Some(binding) = qualifiers.layout.binding else {
            self.error(&rules::INVALID_LAYOUT, span, "an atomic counter needs a `binding`");
            return;
        };
        let next = self.defaults.counter_offsets.entry(binding).or_default();
        let offset = *qualifiers.layout.offset.get_or_insert(*next);
        *next = offset.saturating_add(4 * count);
        if *next > 4 * limits::COUNTERS {
            self.error(
                &rules::RESOURCE_LIMIT,
                span,
                format!("a counter buffer has at most {} bytes", 4 * limits::COUNTERS),
            );
        } else if !offset.is_multiple_of(4) {
            self.error(&rules::INVALID_LAYOUT, span, "an atomic counter's `offset` must be a multiple of 4");
        }
    }

    /// The rules about all of a fragment shader's outputs together.
    pub(super) fn check_outputs(&mut self) {
        if self.stage != Some(Stage::Fragment) {
            return;
        }
        let outputs = self.module.variables.items().iter().filter(|variable| variable.storage == Storage::Output);
        let kinds = [None, Some(BuiltinVariable::FragColor), Some(BuiltinVariable::FragData)];
        let mut written = kinds
            .into_iter()
            .filter_map(|kind| outputs.clone().find(|output| output.builtin == kind && output.written));
        let own = outputs.clone().filter(|output| output.builtin.is_none());
        let unplaced = own.clone().find(|output| output.qualifiers.layout.location.is_none());
        if let (Some(first), Some(second)) = (written.next(), written.next()) {
            let span = self.module.first_use(second).unwrap_or(first.span);
            self.error(
                &rules::CONFLICTING_OUTPUTS,
                span,
                format!("a shader cannot write both `{}` and `{}`", first.name, second.name),
            );
        } else if let Some(output) = unplaced.filter(|_| self.is_es() && own.count() > 1) {
            self.error(
                &rules::INVALID_LAYOUT,
                output.span,
                "with several outputs, each needs a `layout(location = ...)`",
            );
        }
    }
}
