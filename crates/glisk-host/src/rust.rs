//! Rust's structs.

use std::collections::HashMap;

use glisk_reflect::Language;
use glisk_reflect::verify::{HostField, HostFile, HostStruct, HostType, Unknown};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, Item, Lit, Type, UseTree};

use crate::{DEEPEST, arithmetic, libraries};

/// Reads a Rust file, with the modules and functions that it holds.
pub fn read_rust(text: &str) -> Result<HostFile, Unknown> {
    let file = syn::parse_file(text).map_err(|error| Unknown {
        message: format!("this is not valid Rust: {error}"),
        at: error.span().byte_range(),
    })?;
    let mut items = Vec::new();
    file.items.iter().for_each(|item| flatten(item, &mut items));
    let mut reader = Reader { text, constants: HashMap::new(), imports: HashMap::new(), has_all_of_glam: false };
    for item in &items {
        match item {
            Item::Const(constant) => _ = reader.constants.insert(constant.ident.to_string(), &constant.expr),
            Item::Use(import) => reader.import(&import.tree, ""),
            _ => {}
        }
    }
    let mut types = HashMap::new();
    for item in items {
        let (name, ty) = match item {
            Item::Struct(definition) => (definition.ident.unraw().to_string(), reader.definition(definition)),
            Item::Enum(definition) => (definition.ident.unraw().to_string(), enumeration(definition)),
            Item::Type(alias) => (alias.ident.unraw().to_string(), reader.ty(&alias.ty)),
            _ => continue,
        };
        let twice = HostType::Unknown(format!("`{name}`, which this file defines twice"));
        types.entry(name).and_modify(|first| *first = twice).or_insert(ty);
    }
    // The file's own types hide those of a glob import.
    for name in ["Vec", "IVec", "UVec", "BVec", "DVec", "Mat", "DMat"]
        .iter()
        .flat_map(|stem| (2..=4).map(move |size| format!("{stem}{size}")))
        .chain(["Vec3A", "Mat3A", "Quat", "DQuat"].map(String::from))
    {
        if let Some(numbers) = libraries::glam(&name).filter(|_| reader.has_all_of_glam) {
            types.entry(name).or_insert(HostType::Numbers(numbers));
        }
    }
    Ok(HostFile { language: Language::Rust, types })
}

fn flatten<'a>(item: &'a Item, all: &mut Vec<&'a Item>) {
    match item {
        Item::Mod(module) => module.content.iter().flat_map(|(_, items)| items).for_each(|item| flatten(item, all)),
        Item::Fn(function) => {
            for statement in &function.block.stmts {
                if let syn::Stmt::Item(item) = statement {
                    flatten(item, all);
                }
            }
        }
        _ => all.push(item),
    }
}

/// The hints in `#[repr(...)]`, without spaces.
fn representation(attributes: &[syn::Attribute]) -> Vec<String> {
    let lists = attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    let texts = lists.filter(|list| list.path.is_ident("repr")).map(|list| list.tokens.to_string().replace(' ', ""));
    texts.flat_map(|text| Vec::from_iter(text.split(',').map(String::from))).collect()
}

fn enumeration(item: &syn::ItemEnum) -> HostType {
    let has_no_fields = item.variants.iter().all(|variant| variant.fields.is_empty());
    match &representation(&item.attrs)[..] {
        [hint] if has_no_fields && let Some(numbers) = libraries::rust_scalar(hint) => HostType::Numbers(numbers),
        _ => HostType::Unknown(format!("`{}`, an enum with fields or without a `repr` such as `u32`", item.ident)),
    }
}

struct Reader<'a> {
    text: &'a str,
    constants: HashMap<String, &'a Expr>,
    /// The full path of each name that `use` brings in.
    imports: HashMap<String, String>,
    has_all_of_glam: bool,
}

/// Bevy's vectors and matrices are glam's.
fn is_glam(path: &str) -> bool {
    path.split("::").any(|part| matches!(part, "glam" | "bevy" | "bevy_math"))
}

impl Reader<'_> {
    fn import(&mut self, tree: &UseTree, prefix: &str) {
        match tree {
            UseTree::Path(path) => self.import(&path.tree, &format!("{prefix}{}::", path.ident)),
            UseTree::Name(name) => _ = self.imports.insert(name.ident.to_string(), format!("{prefix}{}", name.ident)),
            UseTree::Rename(name) => {
                _ = self.imports.insert(name.rename.to_string(), format!("{prefix}{}", name.ident))
            }
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.import(tree, prefix)),
            UseTree::Glob(_) => self.has_all_of_glam |= is_glam(prefix),
        }
    }

    fn definition(&self, item: &syn::ItemStruct) -> HostType {
        let field = |(index, field): (usize, &syn::Field)| {
            let is_conditional = field.attrs.iter().any(|attribute| attribute.path().is_ident("cfg"));
            HostField {
                name: field.ident.as_ref().map_or_else(|| index.to_string(), |name| name.unraw().to_string()),
                ty: if is_conditional {
                    HostType::Unknown("a field under `#[cfg]`".into())
                } else {
                    self.ty(&field.ty)
                },
                align: 0,
                at: field.ident.as_ref().map_or_else(|| field.span(), |name| name.span()).byte_range(),
            }
        };
        let fields = item.fields.iter().enumerate().map(field).collect();
        let mut definition =
            HostStruct { fields, is_unordered: true, at: item.ident.span().byte_range(), ..HostStruct::default() };
        for hint in representation(&item.attrs) {
            let (word, number) = hint.trim_end_matches(')').split_once('(').unwrap_or((&hint, "1"));
            match (word, number.parse()) {
                ("C" | "transparent", _) => definition.is_unordered = false,
                ("align", Ok(align)) => definition.align = align,
                ("packed", Ok(pack)) => definition.pack = Some(pack),
                ("" | "Rust", _) => {}
                _ => return HostType::Unknown(format!("`repr({hint})`")),
            }
        }
        HostType::Struct(definition)
    }

    fn ty(&self, ty: &Type) -> HostType {
        match ty {
            Type::Array(array) if let Some(count) = self.number(&array.len, 0) => {
                HostType::Array(self.ty(&array.elem).into(), count)
            }
            Type::Slice(slice) => HostType::Array(self.ty(&slice.elem).into(), 0),
            Type::Path(path) if path.qself.is_none() && path.path.segments.iter().all(|it| it.arguments.is_none()) => {
                let mut parts: Vec<_> =
                    path.path.segments.iter().map(|segment| segment.ident.unraw().to_string()).collect();
                parts[0] = self.imports.get(&parts[0]).unwrap_or(&parts[0]).clone();
                let path = parts.join("::");
                let name = path.rsplit("::").next().unwrap_or_default();
                let is_local = parts.len() == 1 && name == path
                    || ["crate", "self", "super"].iter().any(|root| path.starts_with(root));
                match libraries::rust_scalar(name).or(libraries::glam(name).filter(|_| is_glam(&path))) {
                    Some(numbers) => HostType::Numbers(numbers),
                    None => HostType::Named(if is_local { name.into() } else { path }),
                }
            }
            _ => HostType::Unknown(format!("`{}`", self.text.get(ty.span().byte_range()).unwrap_or_default())),
        }
    }

    fn number(&self, expr: &Expr, depth: u32) -> Option<u64> {
        // Constants that name each other twice double the work at each step.
        let inner = |expr, cost| self.number(expr, depth + cost).filter(|_| depth < DEEPEST);
        match expr {
            _ if depth > DEEPEST => None,
            Expr::Lit(literal) if let Lit::Int(number) = &literal.lit => number.base10_parse().ok(),
            Expr::Paren(group) => inner(&group.expr, 1),
            Expr::Cast(cast) => inner(&cast.expr, 1),
            Expr::Path(path) => inner(self.constants.get(&path.path.segments.last()?.ident.to_string())?, 1),
            Expr::Binary(it) => {
                arithmetic(self.text.get(it.op.span().byte_range())?, inner(&it.left, 4)?, inner(&it.right, 4)?)
            }
            _ => None,
        }
    }
}
