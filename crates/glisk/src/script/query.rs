//! The commands that ask about a program's interface, as `glGetActiveUniformsiv` and its kin do.

use crate::sema::{Parts, Scalar, Type, Types};
use glisk_engine::{Placement, Program};

use super::Outcome;
use super::words::Words;

/// `active uniform NAME PROPERTY VALUE`
pub fn active_uniform(words: &mut Words, program: &Program) -> Outcome {
    let (name, types) = (words.word("the uniform's name")?, &program.linked().types);
    // OpenGL names an array by its first element.
    let path = name.strip_suffix("[0]").unwrap_or(name);
    let member = program.block_member(path).map(|(_, place)| place);
    let place = member.or_else(|| program.uniform(path)).ok_or_else(|| format!("there is no uniform `{name}`"))?;
    let in_block = |value: u32| if member.is_some() { i64::from(value) } else { -1 };
    let (matrix_stride, row_major) = place.layout.matrix_stride().unwrap_or_default();
    let observed = match words.word("the property")? {
        "GL_UNIFORM_TYPE" => return expect(words, type_name(types, types.innermost(place.ty))),
        "GL_UNIFORM_SIZE" => types.dimensions(place.ty).next().unwrap_or(1).into(),
        "GL_UNIFORM_NAME_LENGTH" => name.len() as i64 + 1,
        "GL_UNIFORM_OFFSET" => in_block(place.offset),
        "GL_UNIFORM_ARRAY_STRIDE" => {
            in_block(if let Parts::Array { stride, .. } = place.layout.parts { stride } else { 0 })
        }
        "GL_UNIFORM_MATRIX_STRIDE" => in_block(matrix_stride),
        "GL_UNIFORM_IS_ROW_MAJOR" => row_major.into(),
        other => return Err(format!("cannot query `{other}`").into()),
    };
    expect(words, observed)
}

/// `verify program_query ...` and `verify program_interface_query ...`
pub fn verify(words: &mut Words, program: &Program) -> Outcome {
    let linked = program.linked();
    let blocks = |storage: bool| linked.blocks.iter().filter(move |block| block.storage == storage);
    if words.eat("program_query GL_ACTIVE_UNIFORMS") {
        let types = linked.uniforms.iter().filter(|uniform| uniform.used).map(|uniform| uniform.ty);
        let count: u32 = types.chain(blocks(false).map(|block| block.ty)).map(|ty| variables(&linked.types, ty)).sum();
        return expect(words, count);
    }
    words.choice(&[("program_interface_query", ())])?;
    let storage = words.choice(&[("UNIFORM_BLOCK", false), ("SHADER_STORAGE_BLOCK", true)])?;
    let name = words.word("the block's name")?;
    let block = blocks(storage).find(|block| name.split('[').next() == Some(&block.name));
    let block = block.ok_or_else(|| format!("there is no block `{name}`"))?;
    let observed = match words.word("the property")? {
        "GL_NUM_ACTIVE_VARIABLES" => variables(&linked.types, block.ty),
        // An array with no fixed size counts as having one element.
        "GL_BUFFER_DATA_SIZE" => {
            let last = Placement::new(&linked.types, block.ty, &block.layout).members().last();
            let end = last.and_then(|array| array.element(1)).map_or(0, |second| second.offset);
            block.layout.size.max(end).next_multiple_of(16)
        }
        other => return Err(format!("cannot query `{other}`").into()),
    };
    expect(words, observed)
}

fn expect(words: &mut Words, observed: impl ToString) -> Outcome {
    let (expected, observed) = (words.word("the expected value")?, observed.to_string());
    if expected == observed { Ok(()) } else { Err(format!("expected {expected}\nobserved {observed}").into()) }
}

/// How many entries OpenGL lists for a type: one for each array of a basic type, and each basic type outside one.
fn variables(types: &Types, ty: Type) -> u32 {
    match (types.as_struct(ty), types.indexed(ty)) {
        (Some(definition), _) => definition.members.iter().map(|member| variables(types, member.ty)).sum(),
        (_, Some((element, count))) if element.numeric().is_none() && element.opaque().is_none() => {
            count.unwrap_or(1) * variables(types, element)
        }
        _ => 1,
    }
}

/// OpenGL's name for a numeric type, such as `GL_FLOAT_MAT2x3`.
fn type_name(types: &Types, ty: Type) -> String {
    let Some(shape) = ty.numeric() else { return types.display(ty).to_string() };
    let scalar = match shape.scalar {
        Scalar::Uint => "UNSIGNED_INT".into(),
        scalar => types.display(Type::scalar(scalar)).to_string().to_uppercase(),
    };
    match (shape.columns, shape.rows) {
        (1, 1) => format!("GL_{scalar}"),
        (1, rows) => format!("GL_{scalar}_VEC{rows}"),
        (columns, rows) if columns == rows => format!("GL_{scalar}_MAT{rows}"),
        (columns, rows) => format!("GL_{scalar}_MAT{columns}x{rows}"),
    }
}
