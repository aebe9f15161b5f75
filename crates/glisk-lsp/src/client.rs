//! What the client says that it can do. Answers are made in their richest form, and reduced here for one that cannot.

use serde_json::{Value, json};

/// The `ClientCapabilities` of LSP 3.17.
pub struct Client(pub Value);

impl Client {
    fn get(&self, pointer: &str) -> &Value {
        self.0.pointer(pointer).unwrap_or(&Value::Null)
    }

    pub fn watches_files(&self) -> bool {
        *self.get("/workspace/didChangeWatchedFiles/dynamicRegistration") == true
    }

    /// The `ServerCapabilities` that may be offered to it.
    pub fn offer(&self) -> Value {
        let prepares = *self.get("/textDocument/rename/prepareSupport") == true;
        let takes_edits = self.get("/textDocument/codeAction/codeActionLiteralSupport").is_object();
        json!({
            "textDocumentSync": { "openClose": true, "change": 2, "save": true },
            "hoverProvider": true,
            "completionProvider": { "triggerCharacters": [".", "#"] },
            "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
            "definitionProvider": true,
            "referencesProvider": true,
            "documentHighlightProvider": true,
            "renameProvider": if prepares { json!({ "prepareProvider": true }) } else { true.into() },
            "codeActionProvider": if takes_edits { json!({ "codeActionKinds": ["quickfix"] }) } else { false.into() },
            "documentSymbolProvider": true,
            "workspaceSymbolProvider": true,
        })
    }

    /// Reduces the answer to a request about the document `uri`.
    pub fn adapt(&self, method: &str, uri: &Value, mut answer: Value) -> Value {
        match method {
            "hover" => self.adapt_markup(answer.get_mut("contents"), "/textDocument/hover/contentFormat"),
            "completion" => items(Some(&mut answer)).for_each(|item| {
                let formats = "/textDocument/completion/completionItem/documentationFormat";
                self.adapt_markup(item.get_mut("documentation"), formats);
            }),
            "signatureHelp" => items(answer.get_mut("signatures")).for_each(|it| self.adapt_signature(it)),
            "documentSymbol" if *self.get("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport") != true => {
                let flat = |it: &mut Value| json!({ "name": it["name"], "kind": it["kind"], "location": { "uri": uri, "range": it["range"] } });
                return items(Some(&mut answer)).map(flat).collect();
            }
            _ => {}
        }
        answer
    }

    fn adapt_markup(&self, content: Option<&mut Value>, formats: &str) {
        let has_markdown = self.get(formats).as_array().is_some_and(|all| all.iter().any(|it| it == "markdown"));
        if let Some(content) = content.filter(|_| !has_markdown) {
            let lines = content["value"].as_str().unwrap_or_default().lines().filter(|line| !line.starts_with("```"));
            *content = json!({ "kind": "plaintext", "value": Vec::from_iter(lines).join("\n") });
        }
    }

    fn adapt_signature(&self, signature: &mut Value) {
        const ABILITIES: &str = "/textDocument/signatureHelp/signatureInformation";
        self.adapt_markup(signature.get_mut("documentation"), &format!("{ABILITIES}/documentationFormat"));
        if self.get(ABILITIES)["parameterInformation"]["labelOffsetSupport"] != true {
            let units: Vec<u16> = signature["label"].as_str().unwrap_or_default().encode_utf16().collect();
            for parameter in items(signature.get_mut("parameters")) {
                let [start, end] = [0, 1].map(|at| parameter["label"][at].as_u64().unwrap_or(0) as usize);
                parameter["label"] = String::from_utf16_lossy(&units[start..end]).into();
            }
        }
    }
}

fn items(list: Option<&mut Value>) -> impl Iterator<Item = &mut Value> {
    list.and_then(Value::as_array_mut).into_iter().flatten()
}
