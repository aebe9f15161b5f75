//! What the built-ins do, from `manual.txt`. Their types and versions come from the checker's tables.
//!
//! A line there is `names (parameters) (other parameters): description`. A `*` in a name stands for any letters, and
//! the first line that matches wins.

use std::sync::LazyLock;

use glisk_sema::Signature;

struct Page {
    names: Vec<&'static str>,
    parameters: Vec<Vec<&'static str>>,
    description: &'static str,
}

static PAGES: LazyLock<Vec<Page>> = LazyLock::new(|| {
    let lines = include_str!("manual.txt").lines().filter_map(|line| line.split_once(": "));
    let page = |(head, description): (&'static str, _)| {
        let mut parts = head.split('(').map(|part| part.trim_end().trim_end_matches(')').split_whitespace().collect());
        Page { names: parts.next().unwrap_or_default(), parameters: parts.collect(), description }
    };
    lines.map(page).collect()
});

fn page(name: &str) -> Option<&'static Page> {
    let name = name.strip_suffix("ARB").or(name.strip_suffix("EXT")).or(name.strip_suffix("OES")).unwrap_or(name);
    let matches = |pattern: &&str| match pattern.split_once('*') {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => *pattern == name,
    };
    PAGES.iter().find(|page| page.names.iter().any(matches))
}

/// Markdown about a built-in function or variable.
pub fn describe(name: &str) -> Option<&'static str> {
    page(name).map(|page| page.description)
}

/// The parameters of a signature of the built-in `name`, each with its type and its name.
pub fn parameters(name: &str, signature: &Signature) -> Vec<String> {
    let count = signature.parameters.len();
    let names = page(name).and_then(|page| page.parameters.iter().find(|names| names.len() == count));
    let named = signature.parameters.iter().enumerate().map(|(index, (ty, role))| {
        role.or(names.map(|names| names[index])).map_or_else(|| ty.clone(), |name| format!("{ty} {name}"))
    });
    named.collect()
}

#[cfg(test)]
mod tests {
    use glisk_sema::EntryKind;
    use glisk_syntax::{NoIncludes, Sources};

    #[test]
    fn every_built_in_function_has_a_description_and_a_signature() {
        let mut sources = Sources::default();
        let file = sources.add("empty", "");
        let unit = glisk_syntax::parse(&mut sources, file, &Default::default(), &mut NoIncludes);
        let shader = glisk_sema::check(&sources, &unit, Default::default());
        let mut names: Vec<_> = shader.catalog().into_iter().filter(|it| it.kind == EntryKind::Function).collect();
        names.sort_by(|a, b| a.name.cmp(&b.name));
        names.dedup_by(|a, b| a.name == b.name);
        names.retain(|it| super::describe(&it.name).is_none() || shader.signatures(&it.name).is_empty());
        assert_eq!(names.iter().map(|entry| &*entry.name).collect::<Vec<_>>(), [""; 0]);
    }
}
