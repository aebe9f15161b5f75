//! `glisk preview`'s server. The page itself is tested in a browser, from `editors/tests`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::protocol::{Process, each};
use crate::support::Folder;

struct Preview {
    _process: Process,
    folder: Folder,
    host: String,
}

impl Preview {
    fn of(files: &[(&str, &str)], arguments: &str) -> Preview {
        let folder = Folder::with(files);
        let mut process = Process::start(&format!("preview --port 0 --size 4x2 {arguments}"), &folder.path(""));
        let address = BufReader::new(process.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        assert!(address.starts_with("http://127.0.0.1:"));
        Preview { _process: process, folder, host: address["http://".len()..].trim_end_matches('/').into() }
    }

    fn send(&self, line: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let length = body.len();
        let text = format!("{line} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n{body}");
        stream.write_all(text.as_bytes()).unwrap();
        stream
    }

    fn status(&self, line: &str, headers: &str) -> String {
        let first = BufReader::new(self.send(line, headers, "{}")).lines().next().unwrap().unwrap();
        first.split(' ').nth(1).unwrap().into()
    }

    fn start(&self, path: &str, body: Value) -> TcpStream {
        self.send(&format!("POST {path}"), &format!("Host: {}\r\n", self.host), &body.to_string())
    }

    /// The answer, and the first pixel if there is a picture.
    fn frame(&self, job: Value) -> (Value, Option<[u8; 4]>) {
        let bytes = body(self.start("/frame", job));
        let (text, pixels) = bytes[4..].split_at(u32::from_le_bytes(*bytes.first_chunk().unwrap()) as usize);
        (serde_json::from_slice(text).unwrap(), pixels.first_chunk().copied())
    }
}

fn body(mut stream: TcpStream) -> Vec<u8> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes).unwrap();
    bytes.split_off(memchr::memmem::find(&bytes, b"\r\n\r\n").unwrap() + 4)
}

fn shader(declarations: &str, body: &str) -> String {
    format!("#version 330\n{declarations}\nout vec4 c;\nvoid main() {{ {body} }}\n")
}

#[test]
fn only_its_own_page_is_answered() {
    let preview = Preview::of(&[("a.frag", &shader("", "c = vec4(1);"))], "a.frag");
    let own = format!("Host: {}\r\n", preview.host);
    for (line, headers, status) in [
        ("GET /", own.clone(), "200"),
        ("POST /frame", format!("{own}Origin: http://{}\r\n", preview.host), "200"),
        ("GET /", "Host: localhost:9000\r\n".into(), "200"),
        ("GET /", "Host: localhost.example:9000\r\n".into(), "403"),
        ("GET /", String::new(), "403"),
        ("POST /frame", format!("{own}Origin: http://site.example\r\n"), "403"),
        ("POST /frame", format!("{own}Origin: http://127.0.0.1:1\r\n"), "403"),
        ("POST /frame", format!("{own}Origin: null\r\n"), "403"),
        ("GET /frame", own.clone(), "404"),
        ("GET /a.frag", own.clone(), "404"),
        ("GET /../a.frag", own.clone(), "404"),
        ("POST /changes", own.clone(), "400"),
    ] {
        assert_eq!(preview.status(line, &headers), status, "{line} {headers}");
    }
}

#[test]
fn uniforms_become_controls() {
    let declarations = "uniform float u_time; uniform vec2 u_mouse; uniform mat2 turn;
        uniform float gain = 0.2; // how loud, -1..3
        struct Lamp { vec3 color; bool on; }; uniform Lamp lamps[1]; uniform Block { int count; };";
    let text = shader(declarations, "c = vec4(gain, lamps[0].color.g, u_mouse.x / float(count), 0);");
    let preview = Preview::of(&[("a.frag", &text)], "a.frag --set count=5");
    let (answer, pixel) = preview.frame(json!({}));
    let controls = &answer["controls"];
    assert_eq!(each(controls, "name"), ["gain", "lamps[0].color", "lamps[0].on", "count"]);
    assert_eq!(each(controls, "kind"), ["float", "color", "bool", "int"]);
    assert_eq!([&controls[0]["range"], &controls[3]["initial"]], [&json!([-1.0, 3.0]), &json!([5.0])]);
    assert_eq!(pixel, Some([51, 0, 0, 255]));
    let uniforms = json!({ "gain": [1], "lamps[0].color": [0, 1, 0], "gone": [1] });
    let mouse = json!({ "hover": [1, 0], "drag": [0, 0, 0, 0] });
    assert_eq!(preview.frame(json!({ "uniforms": uniforms, "mouse": mouse })).1, Some([255, 255, 51, 255]));
}

#[test]
fn it_follows_includes_and_outlives_errors_endless_loops_and_closed_tabs() {
    let main = shader("#include \"lib/b.glsl\"\nuniform float zero;", "c = vec4(0); BODY");
    let preview = Preview::of(&[("a.frag", &main), ("lib/b.glsl", "#define BODY c.r = 1.0;")], "a.frag --timeout 0.05");
    assert_eq!(preview.frame(json!({})).1, Some([255, 0, 0, 255]));
    drop([preview.start("/changes", json!(0)), preview.start("/frame", json!({}))]);

    let waiting = preview.start("/changes", json!(0));
    preview.folder.write("lib/b.glsl", "#define BODY c.r = oops;");
    assert_ne!(body(waiting), b"0");
    let (answer, pixel) = preview.frame(json!({}));
    assert!(answer["error"].as_str().unwrap().contains("`oops`") && pixel == Some([255, 0, 0, 255]));

    preview.folder.write("lib/b.glsl", "#define BODY while (c.r < 1.0) c.r += zero;");
    assert!(preview.frame(json!({})).0["error"].as_str().unwrap().contains("endless"));
    preview.folder.write("lib/b.glsl", "#define BODY c.g = 1.0; ");
    let (answer, pixel) = preview.frame(json!({}));
    assert_eq!((&answer["error"], pixel), (&Value::Null, Some([0, 255, 0, 255])));
}

#[test]
fn findings_are_those_of_the_frame() {
    let preview = Preview::of(&[("a.frag", &shader("uniform float u_time;", "c = vec4(sqrt(u_time));"))], "a.frag");
    let (answer, pixel) = preview.frame(json!({ "time": -1, "sanitize": true }));
    assert_eq!((each(&answer["messages"], "place"), pixel), (vec!["a.frag:4"], Some([255, 0, 255, 255])));
    let (answer, pixel) = preview.frame(json!({ "time": 0, "sanitize": true, "pixel": [1, 1] }));
    assert_eq!((&answer["messages"], pixel), (&json!([]), Some([0, 0, 0, 255])));
    assert_eq!(each(&answer["trace"]["outputs"], "text"), ["c = vec4(0.0, 0.0, 0.0, 0.0)"]);
}
