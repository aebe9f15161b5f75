//! `glisk dap`, driven as an editor drives it.

use serde_json::{Value, json};

use crate::protocol::{Peer, each};
use crate::support::Folder;

const LIBRARY: &str = "float root(float x) {
    float r = sqrt(x);
    return r;
}
";

const SHADER: &str = "#version 330
#include \"root.glsl\"
struct Pair { float a; vec2 b; };
uniform float scale = 2.0;
out vec4 color;
void main() {
    float sum = 0.0, x = gl_FragCoord.x;
    for (int i = 0; i < 4; i++) {
        if (i > 0)
            sum += root(x - float(i));
    }

    Pair pair = Pair(sum, vec2(x, scale));
    color = vec4(pair.b, 0, 1);
}
";

struct Debugger {
    peer: Peer,
    folder: Folder,
    count: u64,
}

impl Debugger {
    fn new(shader: &str) -> Debugger {
        let folder = Folder::with(&[("a b.frag", shader), ("root.glsl", LIBRARY)]);
        let mut debugger = Debugger { peer: Peer::start("dap", &folder.path("")), folder, count: 0 };
        assert_eq!(
            debugger.ask("initialize", json!({ "adapterID": "glisk", "supportsVariableType": true }))["supportsStepBack"],
            true
        );
        debugger
    }

    fn launch(shader: &str, x: u32, stop_on_entry: bool) -> Debugger {
        let mut debugger = Debugger::new(shader);
        let (program, args) = (debugger.folder.path("a b.frag"), ["--size", "16x2"]);
        debugger
            .ask("launch", json!({ "program": program, "pixel": [x, 1], "args": args, "stopOnEntry": stop_on_entry }));
        debugger.event("initialized");
        debugger
    }

    fn request(&mut self, command: &str, arguments: Value) -> Value {
        self.count += 1;
        self.peer.send(json!({ "seq": self.count, "type": "request", "command": command, "arguments": arguments }));
        self.peer.until(|message| message["request_seq"] == self.count)
    }

    fn ask(&mut self, command: &str, arguments: Value) -> Value {
        let mut response = self.request(command, arguments);
        assert_eq!(response["success"], true, "{response}");
        response["body"].take()
    }

    fn event(&mut self, name: &str) -> Value {
        self.peer.until(|message| message["event"] == name)["body"].take()
    }

    fn set(&mut self, file: &str, breakpoints: Value) -> Value {
        let source = json!({ "path": self.folder.path(file) });
        self.ask("setBreakpoints", json!({ "source": source, "breakpoints": breakpoints }))["breakpoints"].take()
    }

    /// Moves, and gives why it stopped and the stack: `step root:2 main:10`.
    fn go(&mut self, command: &str) -> String {
        self.ask(command, json!({ "threadId": 1 }));
        let reason = self.event("stopped")["reason"].as_str().unwrap().to_owned();
        let stack = self.ask("stackTrace", json!({ "threadId": 1 }));
        let frames = stack["stackFrames"].as_array().unwrap().iter();
        frames.fold(reason, |text, frame| format!("{text} {}:{}", frame["name"].as_str().unwrap(), frame["line"]))
    }

    fn expand(&mut self, parent: &Value) -> Value {
        self.ask("variables", json!({ "variablesReference": parent["variablesReference"] }))["variables"].take()
    }

    fn scope(&mut self, frame: u32, name: &str) -> Vec<String> {
        let scopes = self.ask("scopes", json!({ "frameId": frame }));
        let variables = self.expand(scopes["scopes"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap());
        let pairs = each(&variables, "name").into_iter().zip(each(&variables, "value"));
        let mut all: Vec<_> = pairs.map(|(name, value)| format!("{name} = {value}")).collect();
        all.sort();
        all
    }

    fn evaluate(&mut self, expression: &str) -> String {
        let response = self.request("evaluate", json!({ "expression": expression }));
        response["body"]["result"].as_str().or(response["message"].as_str()).unwrap().into()
    }
}

#[test]
fn steps_go_in_over_out_and_back() {
    let mut debugger = Debugger::launch(SHADER, 9, true);
    for (command, place) in [
        ("configurationDone", "entry main:7"),
        ("next", "step main:8"),
        ("next", "step main:9"),
        ("next", "step main:8"),
        ("next", "step main:9"),
        ("next", "step main:10"),
        ("stepIn", "step root:2 main:10"),
        ("next", "step root:3 main:10"),
        ("stepBack", "step root:2 main:10"),
        ("stepOut", "step main:10"),
        ("next", "step main:8"),
        ("stepBack", "step main:10"),
        ("next", "step main:8"),
        ("reverseContinue", "entry main:7"),
        ("continue", "end main:15"),
        ("stepBack", "step main:14"),
        ("next", "end main:15"),
    ] {
        assert_eq!(debugger.go(command), place, "{command}");
    }
    assert_eq!(debugger.scope(1, "Outputs"), ["color = vec4(9.5, 2.0, 0.0, 1.0)"]);
    debugger.ask("continue", json!({}));
    assert_eq!(debugger.event("exited")["exitCode"], 0);
    debugger.ask("disconnect", json!({}));
    assert!(debugger.peer.process.0.wait().unwrap().success());
}

#[test]
fn breakpoints_conditions_and_variables() {
    let mut debugger = Debugger::launch(SHADER, 9, false);
    let wishes = json!([{ "line": 10, "condition": "i == 3" }, { "line": 12 }, { "line": 14, "condition": "x >" }, { "line": 99 }]);
    let set = debugger.set("a b.frag", wishes);
    assert_eq!([0, 1, 2, 3].map(|at| set[at]["line"].as_u64()), [Some(10), Some(13), None, None]);
    debugger.set("root.glsl", json!([{ "line": 3, "condition": "x < gl_FragCoord.x - 1.5", "hitCondition": "1" }]));
    // The session goes on with the text that it started with.
    debugger.folder.write("root.glsl", "broken");

    assert_eq!(debugger.go("configurationDone"), "breakpoint root:3 main:10");
    assert_eq!(debugger.scope(2, "Locals"), [format!("r = {:?}", 7.5f32.sqrt()), "x = 7.5".into()]);
    assert_eq!(debugger.scope(1, "Locals"), ["i = 2".into(), format!("sum = {:?}", 8.5f32.sqrt()), "x = 9.5".into()]);
    assert_eq!(
        debugger.ask("evaluate", json!({ "expression": "root(x - 0.5) * scale", "frameId": 1 }))["result"],
        "6.0"
    );
    assert_eq!(debugger.evaluate("gl_FragCoord.xy"), "vec2(9.5, 1.5)");
    assert_eq!(debugger.evaluate("sum"), "no variable is named `sum`");
    assert_eq!(debugger.go("continue"), "breakpoint main:10");
    assert_eq!(debugger.evaluate("i * 2"), "6");
    assert_eq!(debugger.go("reverseContinue"), "breakpoint root:3 main:10");
    debugger.go("continue");
    assert_eq!(debugger.go("continue"), "breakpoint main:13");
    debugger.go("next");
    let pair = debugger.ask("evaluate", json!({ "expression": "pair" }));
    let members = debugger.expand(&pair);
    assert_eq!(each(&debugger.expand(&members[1]), "value"), ["9.5", "2.0"]);
}

#[test]
fn a_condition_on_a_loop_sees_its_counter() {
    let mut debugger = Debugger::launch(SHADER, 9, false);
    debugger.set("a b.frag", json!([{ "line": 8, "condition": "i == 2" }]));
    assert_eq!(debugger.go("configurationDone"), "breakpoint main:8");
    debugger.go("next");
    assert_eq!(debugger.evaluate("i"), "2");
    assert_eq!(debugger.go("continue"), "end main:15");
}

#[test]
fn it_stops_in_the_very_turn_that_has_a_finding() {
    let mut debugger = Debugger::launch(SHADER, 2, false);
    assert_eq!(debugger.go("configurationDone"), "exception root:2 main:10");
    assert_eq!(debugger.evaluate("x"), "-0.5");
    let exception = debugger.ask("exceptionInfo", json!({ "threadId": 1 }));
    assert_eq!(exception["exceptionId"], "sqrt-domain");
    debugger.ask("setExceptionBreakpoints", json!({ "filters": [] }));
    debugger.go("continue");
    assert_eq!(debugger.go("reverseContinue"), "entry main:7");
}

#[test]
fn a_shadertoy_shader_shows_only_its_own_code() {
    let text = "void mainImage(out vec4 c, vec2 p) {\n    float a = p.x;\n    c = vec4(a);\n}\n";
    let mut debugger = Debugger::launch(text, 3, true);
    assert_eq!(debugger.go("configurationDone"), "entry mainImage:2");
    assert_eq!(debugger.evaluate("iResolution.x + p.x"), "19.5");
    assert_eq!(debugger.go("continue"), "end mainImage:4");
    assert_eq!([debugger.evaluate("a"), debugger.evaluate("c.x * 2.0")], ["3.5", "7.0"]);
}

#[test]
fn it_follows_the_fragment_that_shows_through_a_discarded_one() {
    let mut debugger = Debugger::new(include_str!("../../../../examples/cube.frag"));
    debugger.folder.write("a.vert", include_str!("../../../../examples/cube.vert"));
    debugger.ask("launch", json!({ "program": "a b.frag", "pixel": [56, 29], "args": ["a.vert", "--size", "128x72"] }));
    assert_eq!(debugger.go("configurationDone"), "end main:17");
    assert_eq!([debugger.evaluate("gl_FrontFacing"), debugger.evaluate("color.a")], ["false", "1.0"]);
}

#[test]
fn a_failed_launch_says_why() {
    let mut debugger = Debugger::new("void main() { gl_FragColor = tint; }");
    let mut failure = |arguments| debugger.request("launch", arguments)["message"].as_str().unwrap().to_owned();
    assert!(failure(json!({ "program": "a b.frag" })).contains("`tint`"));
    assert!(failure(json!({ "program": "a b.frag", "args": ["--sise"] })).contains("--sise"));
    assert!(failure(json!({ "program": "-" })).contains("standard input"));
    assert!(failure(json!({})).contains("`program`"));
    assert_eq!(debugger.request("next", json!({}))["success"], false);
}
