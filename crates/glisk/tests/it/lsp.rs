//! `glisk lsp`, driven as an editor drives it. In a text, `$0` is the cursor.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::protocol::{Peer, each};
use crate::support::Folder;

struct Editor {
    peer: Peer,
    folder: Folder,
    texts: BTreeMap<String, String>,
    /// The document and the position of the last `$0`.
    cursor: Value,
    count: u64,
}

fn position(before: &str) -> Value {
    let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
    json!({ "line": before.matches('\n').count(), "character": column })
}

fn offset(text: &str, at: &Value) -> usize {
    (0..=text.len()).find(|&end| text.is_char_boundary(end) && position(&text[..end]) == *at).unwrap()
}

impl Editor {
    fn with(files: &[(&str, &str)]) -> Editor {
        let mut editor = Editor::start(files);
        let abilities = json!({
            "hover": { "contentFormat": ["markdown"] },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
            "signatureHelp": { "signatureInformation": { "parameterInformation": { "labelOffsetSupport": true } } },
        });
        editor
            .request("initialize", json!({ "rootUri": editor.uri(""), "capabilities": { "textDocument": abilities } }));
        editor
    }

    fn start(files: &[(&str, &str)]) -> Editor {
        let folder = Folder::with(files);
        let texts = files.iter().map(|&(name, text)| (name.into(), text.into())).collect();
        Editor { peer: Peer::start("lsp", &folder.path("")), folder, texts, cursor: json!({}), count: 0 }
    }

    fn on(text: &str) -> Editor {
        let mut editor = Editor::with(&[]);
        editor.open("a.frag", text);
        editor
    }

    fn uri(&self, name: &str) -> String {
        format!("file://{}", self.folder.path(name).display()).replace(' ', "%20").replace('é', "%C3%A9")
    }

    fn name(&self, uri: &str) -> String {
        self.texts.keys().find(|name| self.uri(name) == uri).unwrap().clone()
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.peer.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.count += 1;
        self.peer.send(json!({ "jsonrpc": "2.0", "id": self.count, "method": method, "params": params }));
        self.peer.until(|message| message["id"] == self.count)
    }

    fn diagnostics(&mut self, name: &str) -> Value {
        let uri = self.uri(name);
        self.peer.until(|message| message["params"]["uri"] == uri)["params"]["diagnostics"].take()
    }

    fn open(&mut self, name: &str, text: &str) -> Value {
        let (uri, before) = (self.uri(name), text.split("$0").next().unwrap());
        self.cursor = json!({ "textDocument": { "uri": uri }, "position": position(before) });
        self.texts.insert(name.into(), text.replace("$0", ""));
        let document = json!({ "uri": uri, "languageId": "glsl", "version": 1, "text": self.texts[name] });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        self.diagnostics(name)
    }

    fn replace(&mut self, name: &str, range: std::ops::Range<usize>, new: &str) -> Value {
        let text = self.texts.get_mut(name).unwrap();
        let place = json!({ "start": position(&text[..range.start]), "end": position(&text[..range.end]) });
        self.cursor["position"] = position(&format!("{}{new}", &text[..range.start]));
        text.replace_range(range, new);
        let document = json!({ "uri": self.uri(name), "version": 2 });
        let changes = json!([{ "range": place, "text": new }]);
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
        self.diagnostics(name)
    }

    fn edit(&mut self, name: &str, old: &str, new: &str) -> Value {
        let start = self.texts[name].find(old).unwrap();
        self.replace(name, start..start + old.len(), new)
    }

    fn ask_with(&mut self, method: &str, more: Value) -> Value {
        let mut params = self.cursor.clone();
        params.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        self.request(&format!("textDocument/{method}"), params)
    }

    fn ask(&mut self, method: &str) -> Value {
        let mut response = self.ask_with(method, json!({}));
        assert_eq!(response["error"], Value::Null);
        response["result"].take()
    }

    fn covered(&self, name: &str, range: &Value) -> &str {
        let text = &self.texts[name];
        &text[offset(text, &range["start"])..offset(text, &range["end"])]
    }

    /// Each location as `file:line`.
    fn places(&mut self, method: &str) -> Vec<String> {
        let place = |it: &Value, editor: &Editor| {
            format!(
                "{}:{}",
                editor.name(it["uri"].as_str().unwrap()),
                it["range"]["start"]["line"].as_u64().unwrap() + 1
            )
        };
        self.ask(method).as_array().unwrap().iter().map(|it| place(it, self)).collect()
    }

    fn apply(&mut self, edit: &Value) {
        for (uri, edits) in edit["changes"].as_object().unwrap_or_else(|| panic!("{edit}")) {
            let text = self.texts.get_mut(&self.name(uri)).unwrap();
            for edit in edits.as_array().unwrap().iter().rev() {
                let range = offset(text, &edit["range"]["start"])..offset(text, &edit["range"]["end"]);
                text.replace_range(range, edit["newText"].as_str().unwrap());
            }
        }
    }

    fn rename(&mut self, new: &str) -> Result<(), String> {
        let response = self.ask_with("rename", json!({ "newName": new }));
        response["error"]["message"].as_str().map_or(Ok(()), Err)?;
        self.apply(&response["result"]);
        Ok(())
    }
}

fn errors(diagnostics: &Value) -> Vec<&str> {
    let errors = diagnostics.as_array().unwrap().iter().filter(|it| it["severity"] == 1);
    errors.map(|it| it["code"].as_str().unwrap_or("")).collect()
}

#[test]
fn diagnostics_follow_edits_and_count_utf16() {
    let mut editor = Editor::with(&[]);
    let text = "#version 330\r\nout vec4 c;\r\nvoid main() { /* 色😀é */ c = vec4(tint); }\r\n";
    let found = editor.open("é a.frag", text);
    assert_eq!((errors(&found), editor.covered("é a.frag", &found[0]["range"])), (vec!["undeclared"], "tint"));
    assert_eq!(editor.edit("é a.frag", "tint", "1.0"), json!([]));
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("é a.frag") } }));
    assert_eq!(editor.diagnostics("é a.frag"), json!([]));
}

#[test]
fn a_quick_fix_mends_the_text() {
    let mut editor = Editor::on("#version 330\nuniform vec4 colour; out vec4 c;\nvoid main() { c = col$0or; }");
    let at = editor.cursor["position"].clone();
    let actions = editor.ask_with("codeAction", json!({ "range": { "start": at, "end": at } }));
    editor.apply(&actions["result"][0]["edit"]);
    assert!(editor.texts["a.frag"].ends_with("{ c = colour; }"));
}

const VERTEX: &str =
    "#version 330\nuniform float k;\nout vec2 uv;\nvoid main() { uv = vec2(k); gl_Position = vec4(1); }";
const FRAGMENT: &str =
    "#version 330\nuniform float k;\nin vec2 uv;\nout vec4 c;\nvoid main() { c = vec4(uv.xy, k, 1); }";

#[test]
fn link_errors_show_in_both_stages_and_see_unsaved_text() {
    let mut editor = Editor::with(&[("a.vert", VERTEX), ("a.frag", FRAGMENT)]);
    assert_eq!(editor.open("a.vert", VERTEX), json!([]));
    assert_eq!(editor.open("a.frag", FRAGMENT), json!([]));
    assert_eq!(errors(&editor.edit("a.frag", "vec2", "vec3")).len(), 1);
    let found = editor.diagnostics("a.vert");
    assert_eq!(editor.covered("a.vert", &found[0]["range"]), "uv");
    assert_eq!(errors(&editor.edit("a.frag", "vec3", "vec9")), ["undeclared"]);
    assert_eq!(editor.diagnostics("a.vert"), json!([]));
}

#[test]
fn the_configuration_and_unsaved_includes_count() {
    let library = "float half_of(float x) { return x / 2.0; }";
    let mut editor = Editor::with(&[("glisk.toml", "include = 'lib'\ndefines = 'N=3.0'"), ("lib/m.glsl", library)]);
    let text = "#version 330\n#include \"m.glsl\"\nout float c;\nvoid main() { c = half_$0of(N); }";
    assert_eq!(errors(&editor.open("a.frag", text)), [""; 0]);
    assert_eq!(editor.places("definition"), ["lib/m.glsl:1"]);
    editor.open("lib/m.glsl", &library.replace("x /", "y /"));
    let found = editor.diagnostics("a.frag");
    assert!(editor.covered("a.frag", &found[0]["range"]).contains("m.glsl"), "{found}");
    editor.folder.write("glisk.toml", "nonsense = 1");
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    assert!(each(&editor.diagnostics("a.frag"), "message")[0].contains("nonsense"));
}

const DECLARATIONS: &str = "#version 430
#define TWICE(x) ((x) * 2)
struct Light { vec3 color; float power; };
layout(std140) uniform Scene { float time; Light lights[2]; mat3 turn; };
// How many there are.
const int COUNT = TWICE(3) + 1;
float shade(float a) { return a; }
float shade(Light light, out float rest) { rest = 0.0; return light.power; }
";

fn in_main(body: &str) -> Editor {
    Editor::on(&format!("{DECLARATIONS}void main() {{\nvec3 p = vec3(1);\n{body}"))
}

#[test]
fn hover_tells_types_values_offsets_and_built_ins() {
    for (body, wanted) in [
        ("COU$0NT;", "// How many there are.\nconst int COUNT = 7"),
        ("TW$0ICE(COUNT);", "#define TWICE(x) ((x) * 2)\n```\n\n```glsl\nint = 14"),
        ("TWICE($0p);", "vec3 p"),
        ("COUNT $0* 0.5;", "float = 3.5"),
        ("p.x$0y;", "vec2"),
        ("tu$0rn;", "offset 48, size 48, alignment 16, matrix stride 16 (std140)"),
        ("lights[1].po$0wer;", "offset 12 in `Light`, size 4"),
        ("sh$0ade(1.0);", "float shade(float a)"),
        ("Li$0ght l;", "struct Light {\n    vec3 color;"),
        ("po$0w(p, p);", "**Undefined** for `x < 0`"),
        ("po$0w(p, p);", "// GLSL 110, GLSL ES 100\ngenType pow(genType x, genType y)"),
        ("outer$0Product(", "matCxR outerProduct(vecR column, vecC row)"),
        ("texture$0Lod(p);", "gvec4 textureLod(gsampler2D sampler, vec2 coord, float lod)"),
        ("dFdx$0Fine(p);", "not in this shader: GLSL 450"),
        ("gl_Frag$0Coord;", "fragment shaders only\nin vec4 gl_FragCoord"),
    ] {
        let hover = in_main(&format!("{body}\n}}")).ask("hover");
        assert!(hover["contents"]["value"].as_str().unwrap_or("").contains(wanted), "{body}: {hover}");
    }
}

#[test]
fn completion_works_in_half_typed_code() {
    for (body, present, absent) in [
        ("lights[0].$0", "color power", "p x"),
        ("if (length(lights[0].co$0\n}", "color", "p"),
        ("float a = max(1.0, TWICE(p).$0\nfloat b;\n}", "x xyz rgb length", "w color"),
        ("p.zy$0;\n}", "zy zyx", "zyw"),
        ("{ int gone; } for (int i = 0; i < 2; i++) { $0 } int later; }", "i p time TWICE Light shade", "gone later a"),
        ("float a = $0", "p dFdx gl_FragCoord uvec3 switch", "gl_Position EmitVertex dFdxFine texture2D power"),
        ("// $0", "", "p"),
        ("p = vec3(1.$0", "", "p x"),
        ("}\n#ex$0", "extension", "p"),
    ] {
        let items = in_main(body).ask("completion");
        let labels = each(&items, "label");
        present.split_whitespace().for_each(|word| assert!(labels.contains(&word), "{body}: no {word}"));
        absent.split_whitespace().for_each(|word| assert!(!labels.contains(&word), "{body}: {word}"));
    }
    let items = Editor::on("#version 100\nvoid main() { $0 }").ask("completion");
    let has = |word| each(&items, "label").contains(&word);
    assert_eq!(["texture2D", "texture", "uint", "switch"].map(has), [true, false, false, false]);
}

#[test]
fn signature_help_follows_commas() {
    for (body, label, parameter) in [
        ("shade(lights[min(0, 1)], /* , */ $0", "float shade(Light light, out float rest)", "out float rest"),
        ("p = smoothstep(p, p, ($0", "genType smoothstep(genType edge0, genType edge1, genType x)", "genType x"),
        ("Light(p, $0", "Light(vec3 color, float power)", "float power"),
        ("TWICE($0", "TWICE(x)", "x"),
    ] {
        let help = in_main(body).ask("signatureHelp");
        let number = |value: &Value| value.as_u64().unwrap() as usize;
        let signature = &help["signatures"][number(&help["activeSignature"])];
        let range = &signature["parameters"][number(&help["activeParameter"])]["label"];
        assert_eq!(signature["label"], label);
        assert_eq!(&label[number(&range[0])..number(&range[1])], parameter);
    }
}

#[test]
fn definitions_references_and_symbols() {
    assert_eq!(in_main("float r; sha$0de(lights[0], r); }").places("definition"), ["a.frag:8"]);
    assert_eq!(in_main("TW$0ICE(1); }").places("references"), ["a.frag:2", "a.frag:6", "a.frag:11"]);
    assert_eq!(in_main("lights[0].$0power; }").places("references"), ["a.frag:3", "a.frag:8", "a.frag:11"]);
    assert_eq!(in_main("{ int p; p++; }\nTWICE($0p); }").places("references"), ["a.frag:10", "a.frag:12"]);
    let mut editor = in_main("}");
    let symbols = editor.ask("documentSymbol");
    assert_eq!(each(&symbols, "name"), ["TWICE", "Light", "Scene", "COUNT", "shade", "shade", "main"]);
    assert_eq!(each(&symbols[2]["children"], "name"), ["time", "lights", "turn"]);
    assert_eq!(each(&editor.request("workspace/symbol", json!({ "query": "cou" }))["result"], "name"), ["COUNT"]);
}

#[test]
fn rename_reaches_macros_skipped_text_includers_and_stages() {
    let library =
        "uniform float gain; // gain\n#define LOUD (gain * 2.0)\n#define SPARE gain\n#define OWN(gain) gain\n";
    let user = "#include \"m.glsl\"\nvoid main() {\n#ifdef X\ngain; s.gain;\n#endif\ngl_FragColor = vec4(LOUD, (gain), 0, 0); }";
    let mut editor = Editor::with(&[("m.glsl", library), ("a.frag", user), ("b.frag", "float gain;")]);
    editor.open("m.glsl", &library.replacen("gain", "$0gain", 1));
    editor.rename("g").unwrap();
    let renamed = "uniform float g; // gain\n#define LOUD (g * 2.0)\n#define SPARE g\n#define OWN(gain) gain\n";
    assert_eq!(editor.texts["m.glsl"], renamed);
    assert_eq!(editor.texts["a.frag"], user.replace("\ngain", "\ng").replace("(gain)", "(g)"));
    assert_eq!(editor.texts["b.frag"], "float gain;");

    let mut editor = Editor::with(&[("a.vert", VERTEX), ("b.vert", VERTEX), ("a.frag", FRAGMENT)]);
    editor.open("a.frag", &FRAGMENT.replace("uv.", "uv$0."));
    editor.rename("st").unwrap();
    assert_eq!([&editor.texts["a.vert"], &editor.texts["b.vert"]], [&VERTEX.replace("uv", "st"), VERTEX]);
}

#[test]
fn rename_refuses_to_change_the_meaning() {
    let refusal = |body: &str, new| in_main(body).rename(new).unwrap_err();
    assert!(refusal("float $0t = 1.0; t += time; }", "time").contains("another name"));
    assert!(refusal("$0p; }", "float").contains("break"));
    assert!(refusal("$0p; }", "2p").contains("cannot be a name"));
    assert!(refusal("$0sin(p); }", "sine").contains("not the shader's own"));
}

#[test]
fn bad_requests_get_errors_and_the_server_leaves_cleanly() {
    let mut editor = Editor::on("void main() {}");
    assert_eq!(editor.request("textDocument/colour", json!({}))["error"]["code"], -32601);
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32602);
    editor.cursor["position"] = json!({ "line": u32::MAX, "character": u32::MAX });
    assert_eq!(editor.ask("hover"), Value::Null);
    editor.request("shutdown", Value::Null);
    editor.notify("exit", Value::Null);
    assert!(editor.peer.process.0.wait().unwrap().success());
}

/// A panic in the diagnostics gives one that has no rule, and one in a request gives an error.
#[test]
fn initialize_comes_first_and_once() {
    let mut editor = Editor::start(&[]);
    assert_eq!(editor.request("workspace/symbol", json!({ "query": "" }))["error"]["code"], -32002);
    assert_eq!(editor.request("initialize", json!({ "capabilities": {} }))["result"]["serverInfo"]["name"], "glisk");
    assert_eq!(editor.request("initialize", json!({ "capabilities": {} }))["error"]["code"], -32600);
}

#[test]
fn a_client_gets_only_the_forms_that_it_knows() {
    let mut editor = Editor::start(&[]);
    let offer = editor.request("initialize", json!({ "capabilities": {} }))["result"]["capabilities"].take();
    assert_eq!((&offer["renameProvider"], &offer["codeActionProvider"]), (&json!(true), &json!(false)));
    editor.open("a.frag", "#version 330\nfloat f(float x, int n) { return x; }\nvoid main() { float y; f($0y, 1); }");
    assert_eq!(editor.ask("hover")["contents"], json!({ "kind": "plaintext", "value": "float y" }));
    assert_eq!(each(&editor.ask("signatureHelp")["signatures"][0]["parameters"], "label"), ["float x", "int n"]);
    assert_eq!(editor.ask("documentSymbol")[0]["location"]["uri"], editor.uri("a.frag"));
}

#[test]
fn actions_of_another_kind_are_not_quick_fixes() {
    let mut editor = Editor::on("#version 330\nuniform float gain;\nvoid main() { gl_FragDepth = gian; }");
    let range = json!({ "start": { "line": 2, "character": 0 }, "end": { "line": 3, "character": 0 } });
    for (kind, count) in [("quickfix", 1), ("source.organizeImports", 0)] {
        let params =
            json!({ "textDocument": { "uri": editor.uri("a.frag") }, "range": range, "context": { "only": [kind] } });
        assert_eq!(editor.request("textDocument/codeAction", params)["result"].as_array().unwrap().len(), count);
    }
}

#[test]
fn every_prefix_of_every_example_can_be_typed() {
    let examples = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    let paths = ignore::Walk::new(&examples).map(|entry| entry.unwrap().into_path());
    let shaders =
        paths.filter(|path| glisk::stage_of_path(path).is_some() || path.extension() == Some("glsl".as_ref()));
    let name = |path: &std::path::Path| path.strip_prefix(&examples).unwrap().to_str().unwrap().to_owned();
    let files: Vec<_> = shaders.map(|path| (name(&path), std::fs::read_to_string(path).unwrap())).collect();
    let files: Vec<(&str, &str)> = files.iter().map(|(name, text)| (&**name, &**text)).collect();
    assert!(files.len() > 10);
    for &(name, text) in &files {
        let mut editor = Editor::with(&files);
        let mut found = editor.open(name, "");
        for (at, letter) in text.char_indices() {
            found = editor.replace(name, at..at, &letter.to_string());
            assert!(!errors(&found).contains(&""), "{found}");
            editor.ask(match letter {
                '.' | '=' => "completion",
                '(' | ',' => "signatureHelp",
                '\n' => "documentSymbol",
                _ if at % 8 == 0 => "hover",
                _ => "definition",
            });
        }
        assert_eq!(errors(&found), [""; 0], "{name}");
    }
}
