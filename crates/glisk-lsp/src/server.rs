//! The message loop.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use glisk_syntax::Stage;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::client::Client;
use crate::protocol::{Position, path_of};
use crate::workspace::Workspace;
use crate::{Host, completion, diagnostics, hover, navigation, rename, signature, symbols};

/// Serves one client until it leaves. Says whether it asked for a shutdown first, as it should.
pub fn serve(host: &dyn Host, input: impl Read + Send + 'static, output: impl Write) -> io::Result<bool> {
    let (sender, messages) = mpsc::channel();
    std::thread::spawn(move || {
        let mut input = BufReader::new(input);
        std::iter::from_fn(|| Message::read(&mut input).transpose()).try_for_each(|message| sender.send(message))
    });
    let workspace = Workspace { host, roots: Vec::new(), texts: Default::default(), documents: Default::default() };
    let mut server = Server { workspace, output, stale: VecDeque::new(), client: None, shut_down: false };
    loop {
        // Diagnostics wait until every edit that has arrived is applied, so fast typing makes no backlog.
        let message = match messages.try_recv() {
            Ok(message) => message,
            Err(_) if let Some(path) = server.stale.pop_front() => {
                server.publish(&path)?;
                continue;
            }
            Err(_) if let Ok(message) = messages.recv() => message,
            Err(_) => return Ok(server.shut_down),
        };
        match message? {
            Message::Request(request) => server.respond(request)?,
            Message::Notification(notification) if notification.method == "exit" => return Ok(server.shut_down),
            Message::Notification(notification) => server.notice(&notification.method, &notification.params)?,
            Message::Response(_) => {}
        }
    }
}

struct Server<'a, W> {
    workspace: Workspace<'a>,
    output: W,
    /// The documents whose diagnostics are out of date, the most urgent first.
    stale: VecDeque<PathBuf>,
    /// Set by `initialize`.
    client: Option<Client>,
    shut_down: bool,
}

const CRASHED: &str = "glisk crashed while checking this text";

type Answer = Result<Value, (ErrorCode, String)>;

impl<W: Write> Server<'_, W> {
    fn send(&mut self, message: impl Into<Message>) -> io::Result<()> {
        message.into().write(&mut self.output)
    }

    fn respond(&mut self, Request { id, method, params }: Request) -> io::Result<()> {
        let answer = catch_unwind(AssertUnwindSafe(|| self.answer(&method, &params)));
        self.send(match answer.unwrap_or_else(|_| Err((ErrorCode::InternalError, format!("{method} failed")))) {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        })
    }

    fn answer(&mut self, method: &str, params: &Value) -> Answer {
        match (method, &self.client) {
            _ if self.shut_down => Err((ErrorCode::InvalidRequest, "the server has shut down".into())),
            ("initialize", None) => Ok(self.initialize(params)),
            ("initialize", Some(_)) => Err((ErrorCode::InvalidRequest, "the server is initialised already".into())),
            (_, None) => Err((ErrorCode::ServerNotInitialized, "`initialize` must come first".into())),
            ("shutdown", _) => {
                self.shut_down = true;
                Ok(Value::Null)
            }
            (_, Some(client)) => {
                let method = method.strip_prefix("textDocument/").unwrap_or(method);
                Ok(client.adapt(method, &params["textDocument"]["uri"], self.look_up(method, params)?))
            }
        }
    }

    fn look_up(&self, method: &str, params: &Value) -> Answer {
        let workspace = &self.workspace;
        let path = || field::<String>(params, "/textDocument/uri").map(|uri| path_of(&uri));
        let position = || field::<Position>(params, "/position");
        let result = match method {
            "hover" => hover::hover(workspace, &path()?, position()?),
            "completion" => completion::complete(workspace, &path()?, position()?),
            "signatureHelp" => signature::help(workspace, &path()?, position()?),
            "definition" => navigation::definition(workspace, &path()?, position()?),
            "documentHighlight" => navigation::highlights(workspace, &path()?, position()?),
            "references" => {
                let declarations = field(params, "/context/includeDeclaration").unwrap_or(true);
                navigation::references(workspace, &path()?, position()?, declarations)
            }
            "prepareRename" => rename::prepare(workspace, &path()?, position()?),
            "rename" => rename::rename(workspace, &path()?, position()?, &field::<String>(params, "/newName")?),
            "codeAction" if !wants_quick_fixes(params) => Ok(json!([])),
            "codeAction" => diagnostics::fixes(workspace, &path()?, field(params, "/range")?),
            "documentSymbol" => symbols::of_document(workspace, &path()?),
            "workspace/symbol" => Ok(symbols::of_workspace(workspace, &field::<String>(params, "/query")?)),
            _ => return Err((ErrorCode::MethodNotFound, format!("glisk does not answer {method}"))),
        };
        result.map_err(|message| (ErrorCode::RequestFailed, message))
    }

    fn initialize(&mut self, params: &Value) -> Value {
        let folders = params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
        self.workspace.roots = folders.chain([&params["rootUri"]]).filter_map(Value::as_str).map(path_of).collect();
        self.workspace.roots.dedup();
        let capabilities = self.client.insert(Client(params["capabilities"].clone())).offer();
        json!({ "capabilities": capabilities, "serverInfo": { "name": "glisk", "version": env!("CARGO_PKG_VERSION") } })
    }

    fn notice(&mut self, method: &str, params: &Value) -> io::Result<()> {
        let Some(client) = self.client.as_ref().filter(|_| !self.shut_down) else { return Ok(()) };
        let document = &params["textDocument"];
        let (uri, version) = (document["uri"].as_str().unwrap_or(""), document["version"].as_i64().unwrap_or(0));
        let path = path_of(uri);
        match method {
            "initialized" if client.watches_files() => return self.watch_files(),
            "textDocument/didOpen" => self.workspace.open(uri, version, document["text"].as_str().unwrap_or("")),
            "textDocument/didChange" => {
                self.workspace.change(&path, version, field(params, "/contentChanges").unwrap_or_default());
            }
            "textDocument/didClose" => {
                self.workspace.texts.remove(&path);
                self.workspace.documents.remove(&path);
                self.send_diagnostics(json!({ "uri": uri, "diagnostics": [] }))?;
            }
            // A new file can satisfy an include, and `glisk.toml` can change anything.
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {
                self.stale = self.workspace.documents.keys().cloned().collect();
            }
            _ => return Ok(()),
        }
        self.stale.retain(|other| *other != path);
        let readers = self.workspace.documents.iter().filter(|(_, document)| document.reads.contains(&path));
        let readers: Vec<_> = readers.map(|(it, _)| it).filter(|&it| *it != path && !self.stale.contains(it)).collect();
        self.stale.extend(readers.into_iter().cloned());
        self.stale.push_front(path);
        Ok(())
    }

    fn watch_files(&mut self) -> io::Result<()> {
        let stages = Vec::from_iter(Stage::ALL.iter().map(|stage| stage.suffix())).join(",");
        let patterns = ["**/glisk.toml".into(), format!("**/*.{{{stages},glsl,vs,fs,gs,vsh,fsh,inc}}")];
        let options = json!({ "watchers": patterns.map(|pattern| json!({ "globPattern": pattern })) });
        let wish = json!({ "id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": options });
        self.send(Request::new(0.into(), "client/registerCapability".into(), json!({ "registrations": [wish] })))
    }

    fn publish(&mut self, path: &Path) -> io::Result<()> {
        if !self.workspace.documents.contains_key(path) {
            return Ok(());
        }
        // The panic has been printed, and the next edit may well get past it.
        let outcome = catch_unwind(AssertUnwindSafe(|| diagnostics::of(&self.workspace, path)));
        let (found, reads) = outcome.unwrap_or_else(|_| diagnostics::failure(CRASHED));
        let Some(document) = self.workspace.documents.get_mut(path) else { return Ok(()) };
        document.reads = reads;
        let params = json!({ "uri": document.uri, "version": document.version, "diagnostics": found });
        self.send_diagnostics(params)
    }

    fn send_diagnostics(&mut self, params: Value) -> io::Result<()> {
        self.send(Notification { method: "textDocument/publishDiagnostics".into(), params })
    }
}

/// An editor that runs some kind of action on save asks for that kind only.
fn wants_quick_fixes(params: &Value) -> bool {
    params["context"]["only"].as_array().is_none_or(|kinds| kinds.iter().any(|kind| kind == "quickfix" || kind == ""))
}

fn field<T: DeserializeOwned>(params: &Value, pointer: &str) -> Result<T, (ErrorCode, String)> {
    let value = params.pointer(pointer).unwrap_or(&Value::Null);
    T::deserialize(value).map_err(|error| (ErrorCode::InvalidParams, format!("{pointer}: {error}")))
}
