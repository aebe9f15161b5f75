//! The expressions of Vulkan GLSL and its extensions that no row of the table of built-ins describes.

use glisk_ops::Kind;
use glisk_syntax::ast::IntSuffix;
use glisk_syntax::{Span, Symbol};

use super::Checker;
use super::calls::Args;
use crate::builtins;
use crate::{ArraySize, Constant, Expr, ExprId, ExprKind, List, Opaque, Scalar, TextureType, Type, features, rules};

impl Checker<'_> {
    /// A call of the first row that has this name.
    pub(super) fn extended(&mut self, name: &str, args: &[ExprId]) -> ExprKind {
        let args = self.module.expr_lists.add_list(args.iter().copied());
        let row = builtins::functions_named(name).next();
        row.map_or(ExprKind::Error, |(overload, row)| ExprKind::Builtin { function: row.meaning, overload, args })
    }

    /// `sampler2D(texture, sampler)`
    pub(super) fn combine(&mut self, sampler: TextureType, args: Args, span: Span) -> Option<ExprId> {
        let types: Vec<_> = args.iter().map(|&arg| self.type_of(arg).map(Type::opaque)).collect::<Option<_>>()?;
        let (result, texture) = (Opaque::Sampler(sampler), Opaque::Texture(TextureType { shadow: false, ..sampler }));
        if !matches!(types[..], [Some(first), Some(Opaque::SamplerState { .. })] if first == texture) {
            return self.fail(
                &rules::INVALID_CONSTRUCTOR,
                span,
                format!("`{result}` is made from a `{texture}` and a `sampler`"),
            );
        }
        let kind = self.extended("a sampler constructor", &args);
        Some(self.add(kind, Type::from_opaque(result), span, self.module[args[0]].precision, List::EMPTY))
    }

    /// `nonuniformEXT` and `debugPrintfEXT`, which take values of any type.
    pub(super) fn call_generic(&mut self, name: &str, args: &[ExprId], span: Span) -> Option<ExprId> {
        let prints = name == "debugPrintfEXT";
        let gate = if prints { features::DEBUG_PRINTF } else { features::NON_UNIFORM };
        self.require(&gate, span, format_args!("`{name}`")).then_some(())?;
        args.iter().for_each(|&arg| self.read(arg));
        let is_string = |expr: Expr| matches!(expr.kind, ExprKind::Literal) && expr.ty.numeric().is_none();
        let is_number = |&arg: &ExprId| self.module[arg].ty.numeric().is_some_and(|numeric| !numeric.is_matrix());
        let (ty, precision) = match *args {
            [format, ref rest @ ..] if prints && is_string(self.module[format]) && rest.iter().all(is_number) => {
                (Type::VOID, None)
            }
            [only] if !prints => (self.module[only].ty, self.module[only].precision),
            _ => {
                let takes = if prints { "a string, and then scalars and vectors" } else { "one value" };
                return self.fail(&rules::INVALID_ARGUMENT, span, format!("`{name}` takes {takes}"));
            }
        };
        let kind = self.extended(name, args);
        Some(self.add(kind, ty, span, precision, List::EMPTY))
    }

    /// A string, as an array of its bytes and a final zero.
    pub(super) fn string(&mut self, text: Symbol, span: Span) -> ExprId {
        let (mut written, mut bytes) = (self.name(text).bytes(), Vec::new());
        while let Some(byte) = written.next() {
            bytes.push(match if byte == b'\\' { written.next() } else { None } {
                Some(b'n') => b'\n',
                Some(b'r') => b'\r',
                Some(b't') => b'\t',
                escaped => escaped.unwrap_or(byte),
            });
        }
        let parts = bytes.into_iter().chain([0]).map(|byte| Constant { kind: Kind::Uint, bits: byte.into() });
        let value = self.module.constants.add_list(parts);
        let ty = self.types.array(Type::UINT, ArraySize::Fixed(value.len() as u32));
        self.add(ExprKind::Literal, ty, span, None, value)
    }

    /// `gl_ObjectToWorld3x4EXT` and `gl_WorldToObject3x4EXT`, which are the others transposed.
    pub(super) fn transposed_builtin(&mut self, name: &str, span: Span) -> Option<ExprId> {
        let variable = match name {
            "gl_ObjectToWorld3x4EXT" => self.builtin_variable("gl_ObjectToWorldEXT", span),
            "gl_WorldToObject3x4EXT" => self.builtin_variable("gl_WorldToObjectEXT", span),
            _ => None,
        };
        let matrix = self.variable(variable?, span);
        let (row, _) = builtins::functions_named("transpose").next()?;
        self.call_builtin(row, self.module[matrix].ty, [matrix].into(), span)
    }

    /// A literal of 16 or 64 bits.
    pub(super) fn sized_integer(&mut self, value: u64, suffix: IntSuffix, span: Span) -> Option<ExprId> {
        let (scalar, gate) = match suffix {
            IntSuffix::Long => (Scalar::Int64, features::INT64),
            IntSuffix::UnsignedLong => (Scalar::Uint64, features::INT64),
            IntSuffix::Short => (Scalar::Int16, features::INT16),
            _ => (Scalar::Uint16, features::INT16),
        };
        self.require(&gate, span, format_args!("the suffix `{suffix}`")).then_some(())?;
        if scalar.bytes() == 2 && value > u16::MAX.into() {
            return self.fail(&rules::LITERAL_RANGE, span, "this integer does not fit in 16 bits");
        }
        Some(self.literal(scalar, value, span))
    }

    /// Narrow types compute in 32 bits, so each constant is brought back into its type's range.
    #[cold]
    pub(super) fn narrow(&mut self, value: List<Constant>, ty: Type) -> List<Constant> {
        let fit = |&Constant { kind, bits }: &Constant| {
            let bits = match ty.numeric().map(|numeric| numeric.scalar) {
                Some(Scalar::Int8) => (bits as i8 as u32).into(),
                Some(Scalar::Uint8) => (bits as u8).into(),
                Some(Scalar::Int16) => (bits as i16 as u32).into(),
                Some(Scalar::Uint16) => (bits as u16).into(),
                Some(Scalar::Float16) => kind.encode(half::f16::from_f64(kind.decode(bits)).to_f64()),
                _ => bits,
            };
            Constant { kind, bits }
        };
        let parts: Vec<_> = self.module[value].iter().map(fit).collect();
        self.module.constants.add_list(parts)
    }
}
