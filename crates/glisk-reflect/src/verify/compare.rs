//! Finds the first place where a host struct and a block disagree.

use std::collections::HashMap;
use std::ops::Range;

use glisk_sema::Numeric;
use glisk_syntax::{Rule, Span};

use super::host::{Numbers, Parts, Placed, PlacedField};
use super::rules::{HOST_LAYOUT_MISMATCH, HOST_MATRIX_ORDER};
use crate::Member;

/// One disagreement.
pub(super) struct Difference {
    pub rule: &'static Rule,
    pub message: String,
    /// In the host's file.
    pub at: Range<usize>,
    pub member: Span,
    pub note: Option<&'static str>,
}

type Outcome = Result<(), Difference>;

/// The same name in any naming convention.
pub(super) fn plain(name: &str) -> String {
    name.trim_start_matches("m_").chars().filter(|&it| it != '_').flat_map(char::to_lowercase).collect()
}

/// A member and the field that stands for it.
pub(super) struct Pair<'a> {
    pub path: &'a str,
    pub at: &'a Range<usize>,
    pub span: Span,
    /// Whether a column-major host matrix may feed a `row_major` one.
    pub any_order: bool,
}

impl Pair<'_> {
    fn fail(&self, what: String) -> Outcome {
        Err(Difference {
            rule: &HOST_LAYOUT_MISMATCH,
            message: format!("`{}` {what}", self.path),
            at: self.at.clone(),
            member: self.span,
            note: None,
        })
    }

    pub fn agree(&self, what: &str, host: u64, shader: u32) -> Outcome {
        if host == u64::from(shader) {
            Ok(())
        } else {
            self.fail(format!("has {what} {host} in the host, but {shader} in the shader"))
        }
    }

    /// Compares a struct that starts at byte `start` of the block.
    pub fn members(&self, members: &[Member], start: u32, host: &Placed) -> Outcome {
        let Parts::Struct { fields, is_unordered, at } = &host.parts else {
            return self.fail("is a struct in the shader, but not in the host".into());
        };
        if *is_unordered {
            return Pair { at, ..*self }.fail("has no `#[repr(C)]`, so Rust may reorder its fields".into());
        }
        for (member, field) in members.iter().zip(pair_up(members, start, fields)) {
            let path = &format!("{}.{}", self.path, member.name);
            let pair =
                Pair { path, at: field.map_or(at, |field| &field.at), span: member.span, any_order: self.any_order };
            match field {
                Some(field) => {
                    let outer = u64::from(start);
                    pair.agree("offset", outer + field.offset, member.offset)?;
                    pair.array(member, 0, &field.ty)?;
                }
                // The host writes these elements after the struct.
                None if member.is_runtime_array() => {}
                None => {
                    pair.fail(format!("is at offset {} in the shader, but the host has no such field", member.offset))?
                }
            }
        }
        Ok(())
    }

    /// Compares what is left of `member` from one of its dimensions on.
    fn array(&self, member: &Member, dimension: usize, host: &Placed) -> Outcome {
        let Some(&count) = member.dimensions.get(dimension) else { return self.element(member, host) };
        let stride = member.element_size() * member.dimensions[dimension + 1..].iter().product::<u32>();
        let host = unwrapped(host);
        if let Some((numeric, run)) = member.numeric.zip(run(host))
            && run.rows * run.width == u64::from(stride * count)
            && (is_flat(host) || member.payload() == member.size && member.row_major != Some(true))
        {
            return self.scalars(numeric, run);
        }
        let Parts::Array(element, host_count) = &host.parts else {
            return self.fail("is an array in the shader, but not in the host".into());
        };
        if dimension + 1 < member.dimensions.len() || member.matrix_stride.is_some() || member.numeric.is_none() {
            self.array(member, dimension + 1, element)?;
        }
        self.agree("array stride", element.size, stride)?;
        if count > 0 {
            self.agree("length", *host_count, count)?;
        }
        if member.numeric.is_some() { self.array(member, dimension + 1, element) } else { Ok(()) }
    }

    fn element(&self, member: &Member, host: &Placed) -> Outcome {
        let Some(numeric) = member.numeric else { return self.members(&member.members, member.offset, host) };
        let host = unwrapped(host);
        let Some(run) = run(host) else {
            return self.fail(format!("is a `{numeric}` in the shader, but a mixed struct in the host"));
        };
        let Some(((vectors, length), stride)) = member.vectors().zip(member.matrix_stride) else {
            let size = numeric.count() as u32 * numeric.scalar.bytes();
            if run.rows * run.width < size.into() {
                self.agree("size", run.rows * run.width, size)?;
            }
            return self.scalars(numeric, run);
        };
        self.scalars(numeric, run)?;
        let (host_vectors, host_stride) = match host.parts {
            Parts::Numbers(matrix) if matrix.columns > 1 => {
                self.order(member, numeric, matrix, vectors != length)?;
                (matrix.columns, matrix.column_stride())
            }
            Parts::Array(ref element, count) if !is_flat(host) => (count, element.size),
            _ if host.size.is_multiple_of(vectors.into()) => (vectors.into(), host.size / u64::from(vectors)),
            _ => return self.agree("size", host.size, vectors * stride),
        };
        self.agree("matrix stride", host_stride, stride)?;
        self.agree("size", host_vectors * host_stride, vectors * stride)
    }

    /// A host matrix of the transposed shape is the way to feed a `row_major` one, and wrong for any other.
    fn order(&self, member: &Member, numeric: Numeric, host: Numbers, is_oblong: bool) -> Outcome {
        let is_transposed = is_oblong && (host.columns, host.rows) == (numeric.rows.into(), numeric.columns.into());
        let message = match member.row_major == Some(true) {
            true if host.columns == numeric.columns.into() => {
                "is `row_major` in the shader, but the host's matrix is column-major".into()
            }
            false if is_transposed => format!(
                "has {} columns of {} in the host, but `{numeric}` is {1} columns of {0}",
                host.columns, host.rows
            ),
            _ => return Ok(()),
        };
        if self.any_order {
            Ok(())
        } else {
            self.fail(message).map_err(|it| Difference { rule: &HOST_MATRIX_ORDER, ..it })
        }
    }

    fn scalars(&self, numeric: Numeric, host: Numbers) -> Outcome {
        self.agree("scalars of size", host.width, numeric.scalar.bytes())?;
        // Hosts keep halves in 16-bit integers.
        if host.is_float == numeric.scalar.is_float() || host.width == 2 {
            return Ok(());
        }
        self.fail(format!(
            "is a `{numeric}` in the shader, but holds {} in the host",
            if host.is_float { "floats" } else { "integers" }
        ))
    }
}

/// The field for each member: that of the same name, or else one that is left over, by its order or its offset.
fn pair_up<'a>(members: &[Member], start: u32, fields: &'a [PlacedField]) -> Vec<Option<&'a PlacedField>> {
    let mut exact: HashMap<_, _> = fields.iter().map(|field| (field.name.as_str(), field)).collect();
    let mut pairs: Vec<_> = members
        .iter()
        .map(|member| exact.remove(member.name.as_str()).or_else(|| exact.remove(format!("{}_", member.name).as_str())))
        .collect();
    let mut loose: HashMap<_, _> =
        fields.iter().filter(|it| exact.contains_key(it.name.as_str())).map(|it| (plain(&it.name), it)).collect();
    for (pair, member) in pairs.iter_mut().zip(members).filter(|(pair, _)| pair.is_none()) {
        *pair = loose.remove(&plain(&member.name));
    }
    let spare: Vec<_> =
        fields.iter().filter(|field| loose.contains_key(&plain(&field.name)) && !field.is_padding()).collect();
    let gaps = pairs.iter_mut().zip(members).filter(|(pair, member)| pair.is_none() && !member.is_runtime_array());
    let gaps = Vec::from_iter(gaps);
    let is_one_each = gaps.len() == spare.len();
    for (index, (pair, member)) in gaps.into_iter().enumerate() {
        let is_there = |field: &&PlacedField| u64::from(start) + field.offset == u64::from(member.offset);
        *pair = if is_one_each { Some(spare[index]) } else { spare.iter().copied().find(is_there) };
    }
    pairs
}

/// What a struct holds that is only there to pad or align it.
fn unwrapped(host: &Placed) -> &Placed {
    match &host.parts {
        Parts::Struct { fields, .. }
            if let [first, rest @ ..] = &fields[..]
                && rest.iter().all(PlacedField::is_padding) =>
        {
            unwrapped(&first.ty)
        }
        _ => host,
    }
}

/// Whether it is an array of plain scalars, whose meaning is up to the host.
fn is_flat(host: &Placed) -> bool {
    matches!(&host.parts, Parts::Array(element, _) if matches!(element.parts, Parts::Numbers(it) if it.columns * it.rows == 1))
}

/// The scalars of `host` as one vector, if they are all of one kind.
fn run(host: &Placed) -> Option<Numbers> {
    match &host.parts {
        &Parts::Numbers(numbers) => Some(Numbers { columns: 1, rows: numbers.columns * numbers.rows, ..numbers }),
        Parts::Array(element, count) => run(element).map(|it| Numbers { rows: it.rows * count, ..it }),
        Parts::Struct { fields, .. } => {
            let mut runs = fields.iter().filter(|field| !field.is_padding()).map(|field| run(&field.ty));
            let first = runs.next()??;
            runs.try_fold(first, |all, next| {
                next.filter(|it| (it.is_float, it.width) == (all.is_float, all.width))
                    .map(|it| Numbers { rows: all.rows + it.rows, ..all })
            })
        }
    }
}
