//! The built-in functions that are pure mathematics (GLSL 4.60, 8.1 to 8.8).
//!
//! A signature with doubles is also behind the gate of doubles.

use glisk_ops::Formula::*;

use super::overload::Domain::*;
use super::overload::Slot::{self, *};
use super::overload::{Overload, overloads};
use crate::extension::Extension::*;
use crate::features::*;
use crate::gate::{Gate, since};
use crate::{Builtin, Scalar, Type};

pub const F: &[Scalar] = &[Scalar::Float];
pub const FD: &[Scalar] = &[Scalar::Float, Scalar::Double];
pub const IU: &[Scalar] = &[Scalar::Int, Scalar::Uint];
const D: &[Scalar] = &[Scalar::Double];
const I: &[Scalar] = &[Scalar::Int];
const U: &[Scalar] = &[Scalar::Uint];
const B: &[Scalar] = &[Scalar::Bool];
const IUB: &[Scalar] = &[Scalar::Int, Scalar::Uint, Scalar::Bool];
const NUMBERS: &[Scalar] = &[Scalar::Float, Scalar::Int, Scalar::Uint, Scalar::Double];

pub const VOID: Slot = Is(Type::VOID);
pub const BOOL: Slot = Is(Type::BOOL);
pub const INT: Slot = Is(Type::INT);
pub const UINT: Slot = Is(Type::UINT);
pub const FLOAT: Slot = Is(Type::FLOAT);
pub const VEC2: Slot = Is(Type::vector(Scalar::Float, 2));
pub const VEC4: Slot = Is(Type::vector(Scalar::Float, 4));
const VEC3: Slot = Is(Type::vector(Scalar::Float, 3));
const DOUBLE: Slot = Is(Type::DOUBLE);
const UVEC2: Slot = Is(Type::vector(Scalar::Uint, 2));
const BOOLS: Slot = Of(Scalar::Bool);
const INTS: Slot = Of(Scalar::Int);
const UINTS: Slot = Of(Scalar::Uint);
const FLOATS: Slot = Of(Scalar::Float);

const BIT_CASTS: Gate = since(330, 300).or(&[ARB_shader_bit_encoding, ARB_gpu_shader5]);
const INTEGER_MIX: Gate = since(450, 310).or(&[ARB_ES3_1_compatibility, EXT_shader_integer_mix]);
const PACK_UNORM: Gate = since(400, 300).or(&[ARB_shading_language_packing, ARB_gpu_shader5]);
const PACK_BYTES: Gate = BIT_FUNCTIONS.or(&[ARB_shading_language_packing]);
const PACK_HALVES: Gate = since(420, 300).or(&[ARB_shading_language_packing]);

#[rustfmt::skip]
pub const ROWS: &[Overload] = overloads! { Builtin::Formula;
    ALWAYS, Gen(F), T(T): "radians" Radians, "degrees" Degrees, "sin" Sin, "cos" Cos, "tan" Tan, "asin" Asin,
        "acos" Acos, "atan" Atan, "exp" Exp, "log" Log, "exp2" Exp2, "log2" Log2;
    ALWAYS, Gen(F), T(T, T): "atan" Atan, "pow" Pow;
    GLSL_130, Gen(F), T(T): "sinh" Sinh, "cosh" Cosh, "tanh" Tanh, "asinh" Asinh, "acosh" Acosh, "atanh" Atanh;
    ALWAYS, Gen(FD), T(T): "sqrt" Sqrt, "inversesqrt" InverseSqrt, "abs" Abs, "sign" Sign, "floor" Floor,
        "ceil" Ceil, "fract" Fract, "normalize" Normalize;
    GLSL_130, Gen(I), T(T): "abs" Abs, "sign" Sign;
    GLSL_130, Gen(FD), T(T): "trunc" Trunc, "round" Round, "roundEven" RoundEven;
    GLSL_130, Gen(FD), T(T, OutT): "modf" Modf;
    ALWAYS, Gen(FD), T(T, T): "mod" Mod, "min" Min, "max" Max, "step" Step, "reflect" Reflect;
    ALWAYS, Vectors(FD), T(T, S): "mod" Mod, "min" Min, "max" Max;
    GLSL_130, Gen(IU), T(T, T): "min" Min, "max" Max;
    GLSL_130, Vectors(IU), T(T, S): "min" Min, "max" Max;
    ALWAYS, Gen(FD), T(T, T, T): "clamp" Clamp, "mix" Mix, "smoothstep" Smoothstep, "faceforward" Faceforward;
    ALWAYS, Vectors(FD), T(T, S, S): "clamp" Clamp;
    GLSL_130, Gen(IU), T(T, T, T): "clamp" Clamp;
    GLSL_130, Vectors(IU), T(T, S, S): "clamp" Clamp;
    ALWAYS, Vectors(FD), T(T, T, S): "mix" Mix;
    GLSL_130, Gen(FD), T(T, T, BOOLS): "mix" Mix;
    INTEGER_MIX, Gen(IUB), T(T, T, BOOLS): "mix" Mix;
    ALWAYS, Vectors(FD), T(S, T): "step" Step;
    ALWAYS, Vectors(FD), T(S, S, T): "smoothstep" Smoothstep;
    GLSL_130, Gen(FD), BOOLS(T): "isnan" IsNan, "isinf" IsInf;
    BIT_CASTS, Gen(F), INTS(T): "floatBitsToInt" FloatBitsToInt;
    BIT_CASTS, Gen(F), UINTS(T): "floatBitsToUint" FloatBitsToUint;
    BIT_CASTS, Gen(I), FLOATS(T): "intBitsToFloat" IntBitsToFloat;
    BIT_CASTS, Gen(U), FLOATS(T): "uintBitsToFloat" UintBitsToFloat;
    GPU_SHADER5, Gen(F), T(T, T, T): "fma" Fma;
    DOUBLES, Gen(D), T(T, T, T): "fma" Fma;
    BIT_FUNCTIONS, Gen(F), T(T, OutInt): "frexp" Frexp;
    DOUBLES, Gen(D), T(T, OutInt): "frexp" Frexp;
    BIT_FUNCTIONS, Gen(F), T(T, INTS): "ldexp" Ldexp;
    DOUBLES, Gen(D), T(T, INTS): "ldexp" Ldexp;

    PACK_UNORM, Plain, UINT(VEC2): "packUnorm2x16" PackUnorm2x16;
    PACK_UNORM, Plain, VEC2(UINT): "unpackUnorm2x16" UnpackUnorm2x16;
    PACK_HALVES, Plain, UINT(VEC2): "packSnorm2x16" PackSnorm2x16, "packHalf2x16" PackHalf2x16;
    PACK_HALVES, Plain, VEC2(UINT): "unpackSnorm2x16" UnpackSnorm2x16, "unpackHalf2x16" UnpackHalf2x16;
    PACK_BYTES, Plain, UINT(VEC4): "packUnorm4x8" PackUnorm4x8, "packSnorm4x8" PackSnorm4x8;
    PACK_BYTES, Plain, VEC4(UINT): "unpackUnorm4x8" UnpackUnorm4x8, "unpackSnorm4x8" UnpackSnorm4x8;
    DOUBLES, Plain, DOUBLE(UVEC2): "packDouble2x32" PackDouble2x32;
    DOUBLES, Plain, UVEC2(DOUBLE): "unpackDouble2x32" UnpackDouble2x32;

    ALWAYS, Gen(FD), S(T): "length" Length;
    ALWAYS, Gen(FD), S(T, T): "distance" Distance, "dot" Dot;
    ALWAYS, Vector3(FD), T(T, T): "cross" Cross;
    ALWAYS, Gen(FD), T(T, T, S): "refract" Refract;

    ALWAYS, Matrices(FD), T(T, T): "matrixCompMult" MatrixCompMult;
    GLSL_120, Matrices(FD), T(Column, Row): "outerProduct" OuterProduct;
    GLSL_120, Matrices(FD), Transposed(T): "transpose" Transpose;
    since(150, 300), Squares(FD), S(T): "determinant" Determinant;
    since(140, 300), Squares(FD), T(T): "inverse" Inverse;

    ALWAYS, Vectors(NUMBERS), BOOLS(T, T): "lessThan" LessThan, "lessThanEqual" LessThanEqual,
        "greaterThan" GreaterThan, "greaterThanEqual" GreaterThanEqual, "equal" Equal, "notEqual" NotEqual;
    ALWAYS, Vectors(B), T(T, T): "equal" Equal, "notEqual" NotEqual;
    ALWAYS, Vectors(B), BOOL(T): "any" Any, "all" All;
    ALWAYS, Vectors(B), T(T): "not" Not;

    BIT_FUNCTIONS, Gen(U), T(T, T, OutT): "uaddCarry" UaddCarry, "usubBorrow" UsubBorrow;
    BIT_FUNCTIONS, Gen(U), VOID(T, T, OutT, OutT): "umulExtended" UmulExtended;
    BIT_FUNCTIONS, Gen(I), VOID(T, T, OutT, OutT): "imulExtended" ImulExtended;
    BIT_FUNCTIONS, Gen(IU), T(T, INT, INT): "bitfieldExtract" BitfieldExtract;
    BIT_FUNCTIONS, Gen(IU), T(T, T, INT, INT): "bitfieldInsert" BitfieldInsert;
    BIT_FUNCTIONS, Gen(IU), T(T): "bitfieldReverse" BitfieldReverse;
    BIT_FUNCTIONS, Gen(IU), INTS(T): "bitCount" BitCount, "findLSB" FindLsb, "findMSB" FindMsb;

    DESKTOP, Gen(F), FLOAT(T): "noise1" Noise(1);
    DESKTOP, Gen(F), VEC2(T): "noise2" Noise(2);
    DESKTOP, Gen(F), VEC3(T): "noise3" Noise(3);
    DESKTOP, Gen(F), VEC4(T): "noise4" Noise(4);
};
