//! The preview's web server. It serves what is in the binary, and never turns an address into a path.

use std::io::Read;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::mpsc::{self, Sender};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tiny_http::{Header, Method, Request, Response, Server};

use super::Watch;
use super::studio::Job;

const PAGE: [(&str, &str, &str); 4] = [
    ("/", "text/html; charset=utf-8", include_str!("page/index.html")),
    ("/style.css", "text/css", include_str!("page/style.css")),
    ("/icon.svg", "image/svg+xml", include_str!("page/icon.svg")),
    ("/main.js", "text/javascript", include_str!("page/main.js")),
];

const HEADERS: [(&str, &str); 4] = [
    ("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
    ("Cache-Control", "no-store"),
];

const LONGEST_BODY: u64 = 1 << 20;

/// The way to the thread that draws, with the way back.
pub type Jobs = Sender<(Job, Sender<Vec<u8>>)>;

/// A content type and a body, or a status and a reason.
type Answer = Result<(&'static str, Vec<u8>), (u16, String)>;

pub fn listen(port: u16) -> Result<Server, Box<dyn std::error::Error + Send + Sync>> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    // Connections inherit this. Without it, the end of each answer waits 40 ms for an acknowledgement.
    socket2::SockRef::from(&listener).set_tcp_nodelay(true)?;
    Server::from_listener(listener, None)
}

/// Each request has a thread, so one that waits, or whose tab has stalled, holds up no other.
pub fn serve(server: &Server, start: &Value, watch: &Watch, jobs: &Jobs) {
    std::thread::scope(|scope| {
        for mut request in server.incoming_requests() {
            _ = std::thread::Builder::new().spawn_scoped(scope, move || {
                let (status, (kind, body)) = match answer(&mut request, start, watch, jobs) {
                    Ok(content) => (200, content),
                    Err((status, reason)) => (status, ("text/plain; charset=utf-8", reason.into())),
                };
                let mut response =
                    Response::from_data(body).with_status_code(status).with_chunked_threshold(usize::MAX);
                let headers = HEADERS.into_iter().chain([("Content-Type", kind)]);
                headers
                    .flat_map(|(name, value)| Header::from_bytes(name, value))
                    .for_each(|it| response.add_header(it));
                _ = request.respond(response);
            });
        }
    });
}

fn answer(request: &mut Request, start: &Value, watch: &Watch, jobs: &Jobs) -> Answer {
    if !is_from_own_page(request) {
        return Err((403, "the preview answers only its own page, at 127.0.0.1 or localhost".into()));
    }
    let address = request.url().split('?').next().unwrap_or_default().to_owned();
    let as_json = |value: &Value| Ok(("application/json", value.to_string().into()));
    match (request.method(), &*address) {
        (Method::Get, _) if let Some(&(_, kind, text)) = PAGE.iter().find(|file| file.0 == address) => {
            Ok((kind, text.into()))
        }
        (Method::Post, "/start") => as_json(start),
        (Method::Post, "/changes") => as_json(&json!(watch.wait(body(request)?))),
        (Method::Post, "/frame") => {
            let (sender, reply) = mpsc::channel();
            _ = jobs.send((body(request)?, sender));
            Ok(("application/octet-stream", reply.recv().map_err(|_| (500, "the preview has stopped".into()))?))
        }
        _ => Err((404, "there is nothing here".into())),
    }
}

/// `Host` keeps out a site whose name has been pointed at this machine, and `Origin` any other site's scripts. The
/// port is free, since a tunnel may change it.
fn is_from_own_page(request: &Request) -> bool {
    let header = |name| request.headers().iter().find(|it| it.field.equiv(name)).map(|it| it.value.as_str());
    let Some(host) = header("Host") else { return false };
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    ["127.0.0.1", "localhost", "[::1]"].contains(&name)
        && header("Origin").is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
}

fn body<T: DeserializeOwned>(request: &mut Request) -> Result<T, (u16, String)> {
    let reader = std::io::BufReader::new(request.as_reader().take(LONGEST_BODY));
    serde_json::from_reader(reader).map_err(|error| (400, error.to_string()))
}
