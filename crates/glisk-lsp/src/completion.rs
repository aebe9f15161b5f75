//! What can be typed at the cursor. A stand-in word is put there, and the checker says what it would be a part of.

use std::collections::BTreeMap;
use std::path::Path;

use glisk_sema::{EntryKind, Meaning, StmtId, StmtKind, Type, VariableId};
use glisk_syntax::ast::{Precision, QualifierWord};
use serde_json::{Value, json};

use crate::index::{Index, Kind, touches};
use crate::protocol::{Position, markdown};
use crate::typing::{Before, word_around};
use crate::workspace::{Workspace, as_file};
use crate::{hover, manual, spelling};

const STAND_IN: &str = "gliskCursor";
const STATEMENTS: &str =
    "if else for while do switch case default break continue return discard struct true false layout precision";
const DIRECTIVES: &str = "version extension include define undef if ifdef ifndef elif else endif error pragma line";
const LAYOUTS: &str = "location component index binding set offset align std140 std430 shared packed row_major \
    column_major local_size_x local_size_y local_size_z early_fragment_tests origin_upper_left pixel_center_integer \
    points lines triangles quads isolines lines_adjacency triangles_adjacency line_strip triangle_strip max_vertices \
    invocations vertices equal_spacing fractional_even_spacing fractional_odd_spacing cw ccw point_mode push_constant \
    constant_id rgba32f rgba16f rgba8 r32f r32i r32ui";

/// The protocol's `CompletionItemKind`.
#[derive(Clone, Copy)]
enum Icon {
    Method = 2,
    Function = 3,
    Field = 5,
    Variable = 6,
    Keyword = 14,
    Constant = 21,
    Type = 22,
}

/// Items by label. The first to be added wins, and is listed first.
#[derive(Default)]
struct Items(BTreeMap<String, Value>);

impl Items {
    fn add(&mut self, label: &str, icon: Icon, detail: impl FnOnce() -> String) {
        if !label.is_empty() && label != STAND_IN && !self.0.contains_key(label) {
            let order = format!("{:06}", self.0.len());
            let mut item = json!({ "label": label, "kind": icon as u8, "detail": detail(), "sortText": order });
            if let Some(description) =
                manual::describe(label).filter(|_| matches!(icon, Icon::Function | Icon::Variable))
            {
                item["documentation"] = markdown(description.into());
            }
            self.0.insert(label.into(), item);
        }
    }

    fn add_words<'a>(&mut self, words: impl IntoIterator<Item = &'a str>) {
        words.into_iter().for_each(|word| self.add(word, Icon::Keyword, String::new));
    }
}

pub fn complete(workspace: &Workspace, path: &Path, position: Position) -> Result<Value, String> {
    let file = as_file(workspace.texts.get(path).ok_or("the document is not open")?);
    let word = word_around(&file.text, position.offset(&file));
    let (before, mut items) = (Before::new(&file.text[..word.start]), Items::default());
    let directive = before.line().trim_start().strip_prefix('#').map(str::trim);
    let lead = before.code.trim_end();
    let is_number = |text: &str| text.starts_with(|letter: char| letter.is_ascii_digit());
    let in_number = is_number(&file.text[word.clone()])
        || lead.strip_suffix('.').is_some_and(|lead| is_number(&lead[word_around(lead, lead.len())]));
    let open = before.open_brackets();
    match directive {
        _ if before.in_comment || in_number => {}
        Some("") => items.add_words(DIRECTIVES.split(' ')),
        Some("extension") => items.add_words(glisk_sema::extension_names()),
        Some(other) if other.starts_with("extension") => items.add_words(["enable", "require", "warn", "disable"]),
        Some(other) if ["include", "version", "error"].iter().any(|it| other.starts_with(it)) => {}
        _ if lead.ends_with(['(', ',']) && open.first().is_some_and(|it| before.word_before(it) == "layout") => {
            items.add_words(LAYOUTS.split_whitespace());
        }
        _ => {
            let closers: String = open.iter().map(|open| open.closer).collect();
            let endings = [String::new(), format!("{closers};")];
            let mut attempts = endings.iter().filter_map(|ending| {
                let mut texts = workspace.texts.clone();
                let text = [&file.text[..word.start], STAND_IN, ending, &file.text[word.end..]].concat();
                texts.insert(path.into(), text.into());
                workspace.index_with(path, &texts).ok()
            });
            if !lead.ends_with('.') {
                attempts.next().into_iter().for_each(|index| in_scope(&index, word.start, &mut items));
            } else if let Some((ty, index)) = attempts.find_map(|index| Some((owner(&index)?, index))) {
                parts(&index, ty, &file.text[word], &mut items);
            }
        }
    }
    Ok(items.0.into_values().collect())
}

/// The type of what stands before the stand-in's dot.
fn owner(index: &Index) -> Option<Type> {
    index.names.iter().find_map(|name| match name.kind {
        Kind::Code(Meaning::Part { of, .. }) if index.text(&name.at) == STAND_IN => Some(of),
        _ => None,
    })
}

fn parts(index: &Index, ty: Type, typed: &str, items: &mut Items) {
    let types = &index.module().types;
    for member in types.as_struct(ty).into_iter().flat_map(|definition| &definition.members) {
        items.add(&member.name, Icon::Field, || types.display(member.ty).to_string());
    }
    if let Some(vector) = ty.numeric().filter(|it| !it.is_matrix() && !it.is_scalar()) {
        for set in ["xyzw", "rgba", "stpq"].map(|set| &set[..vector.count()]) {
            let begun = !typed.is_empty() && typed.len() <= 4 && typed.chars().all(|letter| set.contains(letter));
            let singles = (0..set.len()).map(|at| set[at..=at].to_owned());
            let runs = (2..=set.len()).map(|length| set[..length].to_owned());
            let longer = set.chars().filter(|_| begun && typed.len() < 4).map(|letter| format!("{typed}{letter}"));
            for swizzle in singles.chain(runs).chain(begun.then(|| typed.into())).chain(longer) {
                let result = Type::vector(vector.scalar, swizzle.len() as u8);
                items.add(&swizzle, Icon::Field, || types.display(result).to_string());
            }
        }
    }
    let version = index.module().version;
    if types.indexed(ty).is_some()
        && if ty.numeric().is_some() { version.at_least(420, 310) } else { version.at_least(120, 300) }
    {
        items.add("length", Icon::Method, || "int length()".into());
    }
}

fn in_scope(index: &Index, offset: usize, items: &mut Items) {
    let module = index.module();
    for variable in locals(index, offset).into_iter().rev().map(|id| &module[id]) {
        items.add(&variable.name, Icon::Variable, || spelling::variable(module, variable));
    }
    globals(index, offset, items);
    for entry in index.outline.shader.catalog().into_iter().filter(|entry| entry.available) {
        let icon = match entry.kind {
            EntryKind::Function => Icon::Function,
            EntryKind::Variable => Icon::Variable,
            EntryKind::Constant => Icon::Constant,
            EntryKind::Type => Icon::Type,
        };
        items.add(&entry.name, icon, || entry.declaration);
    }
    let qualifiers = QualifierWord::ALL.iter().map(|it| it.text()).chain(Precision::ALL.iter().map(|it| it.text()));
    items.add_words(STATEMENTS.split(' ').chain(qualifiers).filter(|it| glisk_syntax::is_keyword(it, module.version)));
}

/// What is declared outside functions, before `offset`.
fn globals(index: &Index, offset: usize, items: &mut Items) {
    let module = index.module();
    for name in index.names.iter().filter(|name| name.global && name.is_declaration()) {
        let text = index.text(&name.at);
        let place =
            index.own_range(name.span).or_else(|| index.own_range(index.sources.file(name.at.file).included_at?));
        if place.is_some_and(|place| place.start > offset) || text.starts_with("glisk_") {
            continue;
        }
        match name.kind {
            Kind::Macro => items.add(text, Icon::Constant, || hover::macro_definition(index, &name.at)),
            Kind::Code(Meaning::Variable(id)) => {
                items.add(text, Icon::Variable, || spelling::variable(module, &module[id]))
            }
            Kind::Code(Meaning::Type(_)) => items.add(text, Icon::Type, String::new),
            Kind::Code(Meaning::Functions) => items.add(text, Icon::Function, || {
                index.functions_named(text).next().map(|it| spelling::function(module, it)).unwrap_or_default()
            }),
            Kind::Code(Meaning::Part { of, root: Some(block) }) if module[block].name.is_empty() => {
                let ty = index.member(of, text).map_or(Type::ERROR, |member| member.ty);
                items.add(text, Icon::Variable, || spelling::typed(&module.types, ty, text));
            }
            _ => {}
        }
    }
}

/// The parameters and locals that are in scope at `offset`, the outermost first.
fn locals(index: &Index, offset: usize) -> Vec<VariableId> {
    let module = index.module();
    let mut found = Vec::new();
    let begun = module.functions.items().iter().filter_map(|function| Some((function, function.body?)));
    for (function, body) in begun.filter(|&(_, body)| holds(index, body, offset)) {
        found.extend(&function.parameters);
        declared_before(index, body, offset, &mut found);
    }
    found
}

fn holds(index: &Index, statement: StmtId, offset: usize) -> bool {
    index.own_range(index.module()[statement].span).is_some_and(|range| touches(&range, offset))
}

fn declared_before(index: &Index, statement: StmtId, offset: usize, found: &mut Vec<VariableId>) {
    let module = index.module();
    let inner: Vec<StmtId> = match module[statement].kind {
        StmtKind::Declare { variable, .. } => {
            let is_before = index.own_range(module[variable].span).is_some_and(|name| name.end < offset);
            return found.extend(is_before.then_some(variable));
        }
        _ if !holds(index, statement, offset) => return,
        StmtKind::Block(list) => module[list].into(),
        StmtKind::If { then, otherwise, .. } => [then].into_iter().chain(otherwise).collect(),
        StmtKind::Loop { body, .. } => vec![body],
        StmtKind::Switch { cases, .. } => module[cases].iter().flat_map(|case| &module[case.body]).copied().collect(),
        _ => return,
    };
    inner.into_iter().for_each(|statement| declared_before(index, statement, offset, found));
}
