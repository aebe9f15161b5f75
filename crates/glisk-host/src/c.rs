//! The structs of C and C++.

use std::collections::HashMap;

use glisk_reflect::Language;
use glisk_reflect::verify::{HostField, HostFile, HostStruct, HostType};
use tree_sitter::{Node, Parser, Tree};

use crate::{DEEPEST, arithmetic, libraries};

/// Reads a C or C++ file. It is not preprocessed, but `#define`d numbers and `#pragma pack` are followed.
pub fn read_c(text: &str) -> HostFile {
    let text = &text.replace('\r', if text.contains('\n') { "\r" } else { "\n" });
    let mut reader = Reader { text, ..Reader::default() };
    let tree = parse(text);
    let mut pending = vec![(tree.root_node(), "")];
    while let Some((node, outer)) = pending.pop() {
        reader.declaration(node, outer);
        let is_scope = matches!(node.kind(), "struct_specifier" | "class_specifier" | "namespace_definition");
        let scope = if is_scope { reader.field_text(node, "name") } else { outer };
        pending.extend(children(node).into_iter().rev().map(|child| (child, scope)));
    }
    for name in struct_names(&tree, text) {
        let lost = || HostType::Unknown(format!("`{name}`, which is in code that it cannot parse"));
        reader.types.entry(name.into()).or_insert_with(lost);
    }
    HostFile { language: Language::C, types: reader.types }
}

/// The name in each `struct ... NAME {`, even where a syntax error keeps that from being a definition.
fn struct_names<'a>(tree: &Tree, text: &'a str) -> Vec<&'a str> {
    let (mut tokens, mut pending) = (Vec::new(), vec![tree.root_node()]);
    while let Some(node) = pending.pop() {
        tokens.extend((node.child_count() == 0).then(|| &text[node.byte_range()]));
        pending.extend(Vec::from_iter(node.children(&mut node.walk())).into_iter().rev());
    }
    // Attributes may come before the name, but only a few.
    let heads = (0..tokens.len()).filter(|&at| tokens[at] == "struct").map(|at| &tokens[at..tokens.len().min(at + 16)]);
    let name = |head: &[&'a str]| {
        let end = head.iter().position(|token| matches!(*token, "{" | ";" | "=" | ":" | "final"))?;
        matches!(head[end], "{" | ":" | "final").then(|| head[end - 1])
    };
    heads.filter_map(name).collect()
}

fn parse(text: &str) -> Tree {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_cpp::LANGUAGE.into()).expect("the grammar suits this tree-sitter");
    parser.parse(text, None).expect("nothing cancels the parser")
}

fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| child.kind() != "comment").collect()
}

fn declarators(node: Node) -> Vec<Node> {
    node.children_by_field_name("declarator", &mut node.walk()).collect()
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    types: HashMap<String, HostType>,
    /// `None` for a name that has several values.
    constants: HashMap<String, Option<u64>>,
    pack: Option<u64>,
    pushed_packs: Vec<Option<u64>>,
    uses_glm: bool,
    glm_is_aligned: bool,
}

impl<'a> Reader<'a> {
    fn text(&self, node: Node) -> &'a str {
        &self.text[node.byte_range()]
    }

    fn field_text(&self, node: Node, field: &str) -> &'a str {
        node.child_by_field_name(field).map_or("", |child| self.text(child).trim())
    }

    /// Notes what `node` declares, if anything. `outer` names the struct, class or namespace around it.
    fn declaration(&mut self, node: Node, outer: &str) {
        let name = self.field_text(node, "name");
        match node.kind() {
            "struct_specifier" | "class_specifier"
                if !name.is_empty() && node.child_by_field_name("body").is_some() =>
            {
                let definition = self.definition(node, 0);
                if !outer.is_empty() {
                    self.define(&format!("{outer}::{name}"), definition.clone());
                }
                self.define(name, definition);
            }
            "enum_specifier" if !name.is_empty() && node.child_by_field_name("body").is_some() => {
                self.define(name, self.enumeration(node));
            }
            "type_definition" => {
                for declarator in declarators(node) {
                    let (name, ty) = self.declared(self.ty(node.child_by_field_name("type"), 0), declarator);
                    let (name, is_aligned) = (self.text(name), self.alignment(node) != Some(0));
                    // `typedef struct A {...} A` defines `A` once.
                    if node.child_by_field_name("type").is_none_or(|ty| self.field_text(ty, "name") != name)
                        || is_aligned
                    {
                        self.define(
                            name,
                            if is_aligned { HostType::Unknown(format!("the aligned typedef `{name}`")) } else { ty },
                        );
                    }
                }
            }
            "alias_declaration" => self.define(name, self.ty(node.child_by_field_name("type"), 0)),
            "using_declaration" if let Some(used) = children(node).pop() => match self.text(used).strip_prefix("glm") {
                Some("") => self.uses_glm = true,
                Some(name) => self.define(name.trim_start_matches(':'), self.named(self.text(used))),
                None => {}
            },
            "preproc_def" => {
                self.glm_is_aligned |= name == "GLM_FORCE_DEFAULT_ALIGNED_GENTYPES";
                let text =
                    format!("int x = {};", self.field_text(node, "value").split("//").next().unwrap_or_default());
                let tree = parse(&text);
                let value = tree
                    .root_node()
                    .named_child(0)
                    .and_then(|it| it.child_by_field_name("declarator")?.child_by_field_name("value"));
                self.constant(name, value.and_then(|value| self.number(value, &text, 0)));
            }
            "init_declarator" | "enumerator" | "field_declaration" => {
                let name = if name.is_empty() { self.field_text(node, "declarator") } else { name };
                if let Some(value) = node.child_by_field_name("value").or(node.child_by_field_name("default_value")) {
                    self.constant(name, self.number(value, self.text, 0));
                }
            }
            "preproc_call" if let Some(arguments) = self.field_text(node, "argument").strip_prefix("pack") => {
                let number = arguments.split(|it: char| !it.is_ascii_digit()).find_map(|digits| digits.parse().ok());
                if arguments.contains("push") {
                    self.pushed_packs.push(self.pack);
                }
                self.pack = if arguments.contains("pop") {
                    self.pushed_packs.pop().flatten()
                } else {
                    number.or(self.pack.filter(|_| arguments.contains("push")))
                };
            }
            _ => {}
        }
    }

    fn define(&mut self, name: &str, ty: HostType) {
        let twice =
            HostType::Unknown(format!("`{name}`, which this file defines twice; `--struct` takes `Outer::{name}`"));
        self.types.entry(name.into()).and_modify(|first| *first = twice).or_insert(ty);
    }

    fn constant(&mut self, name: &str, value: Option<u64>) {
        self.constants
            .entry(name.into())
            .and_modify(|first| *first = first.filter(|_| *first == value))
            .or_insert(value);
    }

    fn definition(&self, node: Node, depth: u32) -> HostType {
        let name = node.child_by_field_name("name").unwrap_or(node);
        let unknown = |why: &str| HostType::Unknown(format!("`{}`, which {why}", self.field_text(node, "name")));
        let Some(align) = self.alignment(node) else { return unknown("has an alignment that is no plain number") };
        if children(node).iter().any(|child| child.kind() == "base_class_clause") {
            return unknown("has a base class");
        }
        let is_packed = children(node)
            .iter()
            .any(|&child| child.kind().starts_with("attribute") && self.text(child).contains("packed"));
        let mut definition = HostStruct {
            align,
            pack: if is_packed { Some(1) } else { self.pack },
            at: name.byte_range(),
            ..HostStruct::default()
        };
        for member in node.child_by_field_name("body").map(children).unwrap_or_default() {
            let has_word = |word| member.children(&mut member.walk()).any(|child| self.text(child) == word);
            let obstacle = match member.kind() {
                _ if has_word("virtual") => "a struct with virtual functions",
                "preproc_if" | "preproc_ifdef" => "members under `#if`",
                "ERROR" | "field_declaration" if member.has_error() => {
                    "a declaration that it cannot parse, perhaps for a macro"
                }
                "field_declaration" if !has_word("static") => {
                    definition.fields.extend(self.fields(member, depth));
                    continue;
                }
                _ => continue,
            };
            definition.fields.push(HostField {
                name: String::new(),
                ty: HostType::Unknown(obstacle.into()),
                align: 0,
                at: member.byte_range(),
            });
        }
        HostType::Struct(definition)
    }

    fn enumeration(&self, node: Node) -> HostType {
        let is_scoped = node.child(1).is_some_and(|word| matches!(self.text(word), "class" | "struct"));
        match node.child_by_field_name("base") {
            Some(base) => self.ty(Some(base), 0),
            None if is_scoped => self.named("int"),
            None => HostType::Unknown("an enum with no underlying type, whose size the compiler chooses".into()),
        }
    }

    fn fields(&self, member: Node, depth: u32) -> Vec<HostField> {
        let (written, align) = (member.child_by_field_name("type"), self.alignment(member));
        let ty = match align {
            _ if children(member).iter().any(|child| child.kind() == "bitfield_clause") => {
                HostType::Unknown("a bit field".into())
            }
            None => HostType::Unknown("an alignment that is no plain number".into()),
            Some(_) => self.ty(written, depth + 1),
        };
        let field = |(name, ty): (Node, _)| HostField {
            name: self.text(name).into(),
            ty,
            align: align.unwrap_or(0),
            at: name.byte_range(),
        };
        let declarators = declarators(member);
        if declarators.is_empty()
            && written.is_none_or(|it| it.child_by_field_name("name").is_none() && it.kind() != "enum_specifier")
        {
            return vec![field((member, HostType::Unknown("a member with no name".into())))];
        }
        let declared = declarators.into_iter().map(|declarator| self.declared(ty.clone(), declarator));
        declared
            .filter(|(name, _)| name.kind() != "function_declarator" || self.text(*name).starts_with('('))
            .map(field)
            .collect()
    }

    /// The name that a declarator declares, and its type.
    fn declared<'t>(&self, mut ty: HostType, mut node: Node<'t>) -> (Node<'t>, HostType) {
        for _ in 0..DEEPEST {
            let inner = node.child_by_field_name("declarator").or(node.named_child(0));
            ty = match (node.kind(), node.child_by_field_name("size")) {
                ("array_declarator", None) => HostType::Array(ty.into(), 0),
                ("array_declarator", Some(size)) => self.array(ty, size),
                ("pointer_declarator" | "reference_declarator" | "parenthesized_declarator", _) => {
                    HostType::Unknown("a pointer".into())
                }
                ("attributed_declarator", _) => HostType::Unknown("a name with an attribute".into()),
                ("function_declarator", _) => return (node, HostType::Unknown("a function pointer".into())),
                _ => return (node, ty),
            };
            node = inner.unwrap_or(node);
        }
        (node, HostType::Unknown("so deep an array".into()))
    }

    fn array(&self, element: HostType, size: Node) -> HostType {
        let unknown = || {
            HostType::Unknown(format!(
                "an array of size `{}`, as this file does not give that one value",
                self.text(size)
            ))
        };
        self.number(size, self.text, 0).map_or_else(unknown, |count| HostType::Array(element.into(), count))
    }

    fn ty(&self, node: Option<Node>, depth: u32) -> HostType {
        let Some(node) = node.filter(|_| depth < DEEPEST) else { return HostType::Unknown("this type".into()) };
        let is_std_array = self.text(node).trim_start_matches("std::").starts_with("array<");
        let template =
            if node.kind() == "qualified_identifier" { node.child_by_field_name("name") } else { Some(node) };
        match node.kind() {
            "type_descriptor" if node.child_by_field_name("declarator").is_none() => {
                self.ty(node.child_by_field_name("type"), depth + 1)
            }
            "struct_specifier" | "class_specifier" if node.child_by_field_name("body").is_some() => {
                self.definition(node, depth + 1)
            }
            "enum_specifier" if node.child_by_field_name("body").is_some() => self.enumeration(node),
            "struct_specifier" | "class_specifier" | "enum_specifier" => {
                HostType::Named(self.field_text(node, "name").into())
            }
            "union_specifier" => HostType::Unknown("a union".into()),
            _ if is_std_array
                && let Some(&[element, size]) =
                    template.and_then(|it| it.child_by_field_name("arguments")).map(children).as_deref() =>
            {
                self.array(self.ty(Some(element), depth + 1), size)
            }
            _ => self.named(&self.text(node).split_whitespace().collect::<Vec<_>>().join(" ")),
        }
    }

    fn named(&self, name: &str) -> HostType {
        let of_glm = name.strip_prefix("glm::").or(self.uses_glm.then_some(name));
        match libraries::c_scalar(name).or_else(|| libraries::glm(of_glm?, self.glm_is_aligned)) {
            Some(numbers) if !self.types.contains_key(name) => HostType::Numbers(numbers),
            _ => HostType::Named(name.into()),
        }
    }

    /// The alignment that `node` asks for: 0 if none, and `None` if it cannot be worked out.
    fn alignment(&self, node: Node) -> Option<u64> {
        let is_request = |child: &Node| {
            let is_marker = matches!(child.kind(), "alignas_qualifier" | "type_qualifier" | "ms_declspec_modifier")
                || child.kind().starts_with("attribute");
            is_marker && self.text(*child).contains("lign")
        };
        children(node).into_iter().filter(is_request).try_fold(0, |most, request| {
            let inside = self.text(request).split_once("lign")?.1.split_once('(')?.1.split(')').next()?.trim();
            Some(inside.parse().ok().or_else(|| *self.constants.get(inside)?)?.max(most))
        })
    }

    /// The value of a constant expression that was parsed from `text`.
    fn number(&self, node: Node, text: &str, depth: u32) -> Option<u64> {
        let (own, inner) = (&text[node.byte_range()], |node: Option<Node>| self.number(node?, text, depth + 1));
        match node.kind() {
            _ if depth > DEEPEST => None,
            "number_literal" => match own.trim_end_matches(['u', 'U', 'l', 'L']) {
                digits if let Some(hex) = digits.strip_prefix("0x") => u64::from_str_radix(hex, 16).ok(),
                digits => u64::from_str_radix(digits, if digits.starts_with('0') { 8 } else { 10 }).ok(),
            },
            "parenthesized_expression" | "initializer_list" => inner(node.named_child(0)),
            "binary_expression" => {
                let op = &text[node.child_by_field_name("operator")?.byte_range()];
                arithmetic(op, inner(node.child_by_field_name("left"))?, inner(node.child_by_field_name("right"))?)
            }
            _ => *self.constants.get(own)?,
        }
    }
}
