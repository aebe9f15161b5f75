//! The signatures of the call that the cursor is in.

use std::path::Path;

use glisk_sema::Meaning;
use serde_json::{Value, json};

use crate::index::{Index, Kind};
use crate::protocol::{Position, markdown};
use crate::typing::Before;
use crate::workspace::Workspace;
use crate::{hover, manual, spelling};

pub fn help(workspace: &Workspace, path: &Path, position: Position) -> Result<Value, String> {
    let Ok(index) = workspace.index(path) else { return Ok(Value::Null) };
    let before = Before::new(&index.file().text[..position.offset(index.file())]);
    for open in before.open_brackets().iter().filter(|open| open.closer == ')' && !before.in_comment) {
        let name = before.word_before(open);
        let forms = forms(&index, name);
        if forms.is_empty() {
            continue;
        }
        let active = forms.iter().position(|(_, parameters)| parameters.len() > open.commas).unwrap_or(0);
        let signatures: Vec<_> = forms.iter().map(|(head, parameters)| signature(name, head, parameters)).collect();
        return Ok(json!({ "signatures": signatures, "activeSignature": active, "activeParameter": open.commas }));
    }
    Ok(Value::Null)
}

/// What stands before the bracket, and the parameters, for each way to call `name`.
fn forms(index: &Index, name: &str) -> Vec<(String, Vec<String>)> {
    let (module, types) = (index.module(), &index.module().types);
    let own = index.functions_named(name);
    let own = own.map(|it| (format!("{} {name}", types.display(it.result)), spelling::parameters(module, it)));
    let built_in = index.outline.shader.signatures(name).into_iter().filter(|it| it.available);
    let built_in = built_in.map(|it| (format!("{} {name}", it.result), manual::parameters(name, &it)));
    let declared = index.names.iter().filter(|it| it.is_declaration() && index.text(&it.at) == name);
    let others = declared.filter_map(|declared| match declared.kind {
        Kind::Code(Meaning::Type(ty)) => {
            Some(types.as_struct(ty)?.members.iter().map(|it| spelling::typed(types, it.ty, &it.name)).collect())
        }
        Kind::Macro => {
            let definition = hover::macro_definition(index, &declared.at);
            let list = definition.split_once(' ')?.1.strip_prefix(name)?.strip_prefix('(')?.split_once(')')?.0;
            Some(list.split(',').map(|parameter| parameter.trim().into()).collect())
        }
        _ => None,
    });
    others.map(|parameters| (name.into(), parameters)).chain(own).chain(built_in).collect()
}

fn signature(name: &str, head: &str, parameters: &[String]) -> Value {
    let units = |text: &str| text.encode_utf16().count();
    let mut start = units(head) + 1;
    let ranges = parameters.iter().map(|parameter| {
        let range = [start, start + units(parameter)];
        start = range[1] + 2;
        json!({ "label": range })
    });
    let label = format!("{head}({})", parameters.join(", "));
    let mut signature = json!({ "label": label, "parameters": ranges.collect::<Vec<_>>() });
    if let Some(description) = manual::describe(name) {
        signature["documentation"] = markdown(description.into());
    }
    signature
}
