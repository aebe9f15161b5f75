//! The reflection as text for people, with each block drawn in rows of 16 bytes.

use std::fmt::{self, Display, Formatter};
use std::ops::Range;

use crate::{Block, BlockKind, Member, Reflection};

const ROW: u32 = 16;
/// The columns of text for each byte.
const SCALE: usize = 4;

impl Display for Reflection {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let size = self.workgroup_size.map(|[x, y, z]| format!(", in workgroups of {x} x {y} x {z}"));
        writeln!(f, "stages: {}{}", self.stages.join(", "), size.unwrap_or_default())?;
        for (title, ports) in [("inputs", &self.inputs), ("outputs", &self.outputs)] {
            let facts = |port: &crate::Port| facts(&[("location", port.location), ("component", port.component)], true);
            section(f, title, ports.iter().map(|port| vec![port.ty.clone(), port.name.clone(), facts(port)]))?;
        }
        let uniforms = self
            .uniforms
            .iter()
            .map(|it| vec![it.ty.clone(), it.name.clone(), facts(&[("location", it.location)], it.used)]);
        section(f, "uniforms", uniforms)?;
        let samplers = self.samplers.iter().map(|it| {
            let numbers = [("set", it.set.map(u32::from)), ("binding", it.binding), ("offset", it.offset)];
            vec![it.ty.clone(), it.name.clone(), facts(&numbers, it.used), it.format.unwrap_or_default().into()]
        });
        section(f, "samplers and images", samplers)?;
        self.blocks.iter().try_for_each(|block| write!(f, "\n{block}"))
    }
}

impl Display for Block {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let kind = match self.kind {
            BlockKind::Uniform => "uniform",
            BlockKind::Buffer => "buffer",
            BlockKind::PushConstant => "push constants",
        };
        let dimensions: String = self.dimensions.iter().map(|count| format!("[{count}]")).collect();
        let facts = facts(&[("set", self.set.map(u32::from)), ("binding", self.binding)], self.used);
        let facts = if facts.is_empty() { self.layout.into() } else { format!("{}, {facts}", self.layout) };
        writeln!(
            f,
            "{kind} {}{dimensions} ({facts}): {} bytes, {} of them padding",
            self.name, self.size, self.padding
        )?;
        let mut rows = vec![["offset", "size", "type", "name"].map(String::from).to_vec()];
        list(&self.members, "", &mut rows);
        table(f, &rows)?;
        writeln!(f)?;
        draw(f, self)?;
        if matches!(self.layout, "shared" | "packed") {
            writeln!(
                f,
                "  note: a driver may choose other offsets for a `{}` block; `std140` fixes them",
                self.layout
            )?;
        }
        self.tighter.iter().try_for_each(|it| {
            writeln!(f, "  help: it would take {} bytes in the order {}", it.size, it.order.join(", "))
        })
    }
}

/// Those of the `numbers` that are given, with their names.
fn facts(numbers: &[(&str, Option<u32>)], used: bool) -> String {
    let given = numbers.iter().filter_map(|&(name, number)| Some(format!("{name} {}", number?)));
    given.chain((!used).then(|| "unused".into())).collect::<Vec<_>>().join(", ")
}

fn section(f: &mut Formatter, title: &str, rows: impl Iterator<Item = Vec<String>>) -> fmt::Result {
    let rows: Vec<_> = rows.collect();
    if rows.is_empty() { Ok(()) } else { writeln!(f, "\n{title}").and_then(|()| table(f, &rows)) }
}

fn table(f: &mut Formatter, rows: &[Vec<String>]) -> fmt::Result {
    let width = |column| rows.iter().filter_map(|row| row.get(column)).map(String::len).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    rows.iter().try_for_each(|row| {
        let line: String = row.iter().zip(&widths).map(|(cell, width)| format!("  {cell:width$}")).collect();
        writeln!(f, "{}", line.trim_end())
    })
}

fn list(members: &[Member], prefix: &str, rows: &mut Vec<Vec<String>>) {
    for member in members {
        let name = format!("{prefix}{}", member.name);
        let order = member.row_major.map(|by_rows| if by_rows { ", row-major" } else { ", column-major" });
        let strides = facts(&[("array stride", member.array_stride), ("matrix stride", member.matrix_stride)], true);
        let size = if member.is_runtime_array() { "-".into() } else { member.size.to_string() };
        rows.push(vec![
            member.offset.to_string(),
            size,
            member.ty.clone(),
            name.clone(),
            strides + order.unwrap_or_default(),
        ]);
        list(&member.members, &format!("{name}{}.", "[0]".repeat(member.dimensions.len())), rows);
    }
}

/// Adjacent scalars, or a run of array elements that is not drawn one by one.
struct Cell {
    bytes: Range<u32>,
    label: String,
}

/// The cells of `members`, with the first elements of each array.
fn cells(members: &[Member], prefix: &str, all: &mut Vec<Cell>) {
    for member in members {
        let inner = "[0]".repeat(member.dimensions.len().saturating_sub(1));
        let count = member.dimensions.iter().map(|&count| count.max(1)).product::<u32>();
        let is_short = member.numeric.is_some() && member.dimensions.len() == 1 && count <= 4;
        let shown = if is_short { count } else { 1 };
        for index in 0..shown {
            let element = if member.dimensions.is_empty() { String::new() } else { format!("{inner}[{index}]") };
            let (label, start) =
                (format!("{prefix}{}{element}", member.name), member.offset + index * member.element_size());
            match (member.numeric, member.vectors().zip(member.matrix_stride)) {
                (Some(numeric), Some(((vectors, length), stride))) => all.extend((0..vectors).map(|at| Cell {
                    bytes: start + at * stride..start + at * stride + length * numeric.scalar.bytes(),
                    label: if member.row_major == Some(true) {
                        format!("{label} row {at}")
                    } else {
                        format!("{label}[{at}]")
                    },
                })),
                (Some(numeric), None) => {
                    all.push(Cell { bytes: start..start + numeric.count() as u32 * numeric.scalar.bytes(), label })
                }
                (None, _) => cells(&member.members, &format!("{label}."), all),
            }
        }
        let start = member.offset + shown * member.element_size();
        match member.is_runtime_array() {
            true => all.push(Cell {
                bytes: start..start.next_multiple_of(ROW) + ROW,
                label: format!("more of {}", member.name),
            }),
            false if shown < count => all.push(Cell {
                bytes: start..member.offset + member.size,
                label: format!("{} more of {}", count - shown, member.name),
            }),
            false => {}
        }
    }
}

fn draw(f: &mut Formatter, block: &Block) -> fmt::Result {
    let mut all = Vec::new();
    cells(&block.members, "", &mut all);
    all.sort_by_key(|cell| cell.bytes.start);
    let end = all.last().map_or(0, |last| last.bytes.end).max(block.size);
    let (mut rest, mut at) = (&all[..], 0);
    while at < end {
        let (row, mut line) = (at, String::new());
        while at < end.min(row + ROW) {
            rest = &rest[rest.iter().take_while(|cell| cell.bytes.end <= at).count()..];
            let (label, stop) = match rest.first() {
                Some(cell) if cell.bytes.start <= at => (Some(cell.label.as_str()), cell.bytes.end),
                next => (None, next.map_or(end, |cell| cell.bytes.start)),
            };
            let width = (stop.min(row + ROW) - at) as usize * SCALE - 1;
            line += &match label {
                Some(label) if label.len() > width => format!("│…{}", &label[label.len() + 1 - width..]),
                Some(label) => format!("│{label:^width$}"),
                None => format!("│{}", "░".repeat(width)),
            };
            // Whole rows that would look the same are left out.
            at = if at == row && stop > row + 2 * ROW { stop / ROW * ROW } else { stop.min(row + ROW) };
        }
        writeln!(f, "  {row:>6} {line}│")?;
    }
    Ok(())
}
