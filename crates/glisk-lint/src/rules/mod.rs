//! The rules, one to a file. A rule's doc comment is its entry in the manual.

/// Declares a rule whose explanation is its doc comment.
macro_rules! rule {
    ($(#[doc = $doc:literal])+ $id:ident = $name:literal) => {
        $(#[doc = $doc])+
        pub static $id: glisk_syntax::Rule = glisk_syntax::Rule { name: $name, doc: concat!($($doc, "\n"),+) };
    };
}

mod angle_in_degrees;
mod atan_loses_quadrant;
mod block_binding;
mod block_definition_drift;
mod componentwise_transform;
mod deprecated_name;
mod diagonal_matrix_constructor;
mod dynamic_uniform_index;
mod float_equality;
mod frag_depth_write;
mod fragcoord_as_normalized;
mod implementation_defined_layout;
mod implicit_lod_outside_fragment;
mod index_out_of_bounds;
mod integer_division_to_float;
mod inverse_trig_domain;
mod length_is_a_count;
mod low_precision_range;
mod mixed_multiply_order;
mod negative_modulo;
mod non_uniform_derivative;
mod non_unit_direction;
mod normal_matrix;
mod pow_domain;
mod prefer_builtin;
mod resource_limit;
mod smoothstep_edge_order;
mod struct_constructor_order;
mod truncating_conversion;
mod uniform_only_computation;
mod uninitialized_read;
mod unmatched_varying;
mod unportable_construct;
mod unportable_precision;
mod varying_precision_mismatch;
mod write_to_in_parameter;

use glisk_sema::rules::{RESOURCE_LIMIT, UNMATCHED_VARYING};
use glisk_sema::{Module, Program};
use glisk_syntax::{Rule, Sources};

pub use self::angle_in_degrees::ANGLE_IN_DEGREES;
pub use self::atan_loses_quadrant::ATAN_LOSES_QUADRANT;
pub use self::block_binding::BLOCK_BINDING;
pub use self::block_definition_drift::BLOCK_DEFINITION_DRIFT;
pub use self::block_definition_drift::BlockDefinition;
pub use self::componentwise_transform::COMPONENTWISE_TRANSFORM;
pub use self::deprecated_name::DEPRECATED_NAME;
pub use self::diagonal_matrix_constructor::DIAGONAL_MATRIX_CONSTRUCTOR;
pub use self::dynamic_uniform_index::DYNAMIC_UNIFORM_INDEX;
pub use self::float_equality::FLOAT_EQUALITY;
pub use self::frag_depth_write::FRAG_DEPTH_WRITE;
pub use self::fragcoord_as_normalized::FRAGCOORD_AS_NORMALIZED;
pub use self::implementation_defined_layout::IMPLEMENTATION_DEFINED_LAYOUT;
pub use self::implicit_lod_outside_fragment::IMPLICIT_LOD_OUTSIDE_FRAGMENT;
pub use self::index_out_of_bounds::INDEX_OUT_OF_BOUNDS;
pub use self::integer_division_to_float::INTEGER_DIVISION_TO_FLOAT;
pub use self::inverse_trig_domain::INVERSE_TRIG_DOMAIN;
pub use self::length_is_a_count::LENGTH_IS_A_COUNT;
pub use self::low_precision_range::LOW_PRECISION_RANGE;
pub use self::mixed_multiply_order::MIXED_MULTIPLY_ORDER;
pub use self::negative_modulo::NEGATIVE_MODULO;
pub use self::non_uniform_derivative::NON_UNIFORM_DERIVATIVE;
pub use self::non_unit_direction::NON_UNIT_DIRECTION;
pub use self::normal_matrix::NORMAL_MATRIX;
pub use self::pow_domain::POW_DOMAIN;
pub use self::prefer_builtin::PREFER_BUILTIN;
pub use self::smoothstep_edge_order::SMOOTHSTEP_EDGE_ORDER;
pub use self::struct_constructor_order::STRUCT_CONSTRUCTOR_ORDER;
pub use self::truncating_conversion::TRUNCATING_CONVERSION;
pub use self::uniform_only_computation::UNIFORM_ONLY_COMPUTATION;
pub use self::uninitialized_read::UNINITIALIZED_READ;
pub use self::unportable_construct::UNPORTABLE_CONSTRUCT;
pub use self::unportable_construct::check_portability;
pub use self::unportable_precision::UNPORTABLE_PRECISION;
pub use self::varying_precision_mismatch::VARYING_PRECISION_MISMATCH;
pub use self::write_to_in_parameter::WRITE_TO_IN_PARAMETER;
use crate::context::{Context, Findings};

/// A rule, and how it is run.
pub struct Lint {
    /// Its name and its explanation.
    pub rule: &'static Rule,
    /// Whether it is reported without being asked for. Likely bugs are; advice on style and speed is not.
    pub by_default: bool,
    /// Whether its edits keep every well-defined result, so that they can be applied unseen.
    pub has_safe_fix: bool,
    pub(crate) check: Check,
}

#[derive(Clone, Copy)]
pub(crate) enum Check {
    Shader(fn(&Context, &mut Findings)),
    Program(fn(&Sources, &Program, &mut Findings)),
    /// For one shader, and again for the stages of a program.
    Modules(fn(&[&Module], &mut Findings)),
    /// It needs more than one program or one reading, and has an entry point of its own.
    Apart,
}

const fn bug(rule: &'static Rule, check: Check) -> Lint {
    Lint { rule, by_default: true, has_safe_fix: false, check }
}

const fn fixable(rule: &'static Rule, check: Check) -> Lint {
    Lint { has_safe_fix: true, ..bug(rule, check) }
}

const fn advice(rule: &'static Rule, check: Check) -> Lint {
    Lint { by_default: false, ..bug(rule, check) }
}

/// Every lint, by name.
pub static LINTS: &[Lint] = &[
    bug(&ANGLE_IN_DEGREES, Check::Shader(angle_in_degrees::check)),
    bug(&ATAN_LOSES_QUADRANT, Check::Shader(atan_loses_quadrant::check)),
    bug(&BLOCK_BINDING, Check::Modules(block_binding::check)),
    bug(&BLOCK_DEFINITION_DRIFT, Check::Apart),
    advice(&COMPONENTWISE_TRANSFORM, Check::Shader(componentwise_transform::check)),
    fixable(&DEPRECATED_NAME, Check::Shader(deprecated_name::check)),
    advice(&DIAGONAL_MATRIX_CONSTRUCTOR, Check::Shader(diagonal_matrix_constructor::check)),
    advice(&DYNAMIC_UNIFORM_INDEX, Check::Shader(dynamic_uniform_index::check)),
    bug(&FLOAT_EQUALITY, Check::Shader(float_equality::check)),
    bug(&FRAG_DEPTH_WRITE, Check::Shader(frag_depth_write::check)),
    bug(&FRAGCOORD_AS_NORMALIZED, Check::Shader(fragcoord_as_normalized::check)),
    bug(&IMPLEMENTATION_DEFINED_LAYOUT, Check::Shader(implementation_defined_layout::check)),
    fixable(&IMPLICIT_LOD_OUTSIDE_FRAGMENT, Check::Shader(implicit_lod_outside_fragment::check)),
    bug(&INDEX_OUT_OF_BOUNDS, Check::Shader(index_out_of_bounds::check)),
    bug(&INTEGER_DIVISION_TO_FLOAT, Check::Shader(integer_division_to_float::check)),
    fixable(&INVERSE_TRIG_DOMAIN, Check::Shader(inverse_trig_domain::check)),
    bug(&LENGTH_IS_A_COUNT, Check::Shader(length_is_a_count::check)),
    bug(&LOW_PRECISION_RANGE, Check::Shader(low_precision_range::check)),
    bug(&MIXED_MULTIPLY_ORDER, Check::Shader(mixed_multiply_order::check)),
    bug(&NEGATIVE_MODULO, Check::Shader(negative_modulo::check)),
    bug(&NON_UNIFORM_DERIVATIVE, Check::Shader(non_uniform_derivative::check)),
    bug(&NON_UNIT_DIRECTION, Check::Shader(non_unit_direction::check)),
    advice(&NORMAL_MATRIX, Check::Shader(normal_matrix::check)),
    bug(&POW_DOMAIN, Check::Shader(pow_domain::check)),
    advice(&PREFER_BUILTIN, Check::Shader(prefer_builtin::check)),
    bug(&RESOURCE_LIMIT, Check::Shader(resource_limit::check)),
    fixable(&SMOOTHSTEP_EDGE_ORDER, Check::Shader(smoothstep_edge_order::check)),
    bug(&STRUCT_CONSTRUCTOR_ORDER, Check::Shader(struct_constructor_order::check)),
    advice(&TRUNCATING_CONVERSION, Check::Shader(truncating_conversion::check)),
    advice(&UNIFORM_ONLY_COMPUTATION, Check::Shader(uniform_only_computation::check)),
    fixable(&UNINITIALIZED_READ, Check::Shader(uninitialized_read::check)),
    bug(&UNMATCHED_VARYING, Check::Program(unmatched_varying::check)),
    fixable(&UNPORTABLE_CONSTRUCT, Check::Apart),
    bug(&UNPORTABLE_PRECISION, Check::Shader(unportable_precision::check)),
    bug(&VARYING_PRECISION_MISMATCH, Check::Program(varying_precision_mismatch::check)),
    bug(&WRITE_TO_IN_PARAMETER, Check::Shader(write_to_in_parameter::check)),
];
