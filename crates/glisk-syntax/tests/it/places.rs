use glisk_syntax::{NoIncludes, Options, Sources};

use crate::{found, parse, parse_files};

#[test]
fn any_line_ends_and_encodings_give_the_same_place() {
    let text = "#version 460\n// caf\u{e9}\n#define A \\\n  1\n/* \u{65e5}\u{672c} */ int x = 09;\n";
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<u8> = text.chars().map(|c| u8::try_from(c).unwrap_or(0xff)).collect();
    let [crlf, cr, marked] = [text.replace('\n', "\r\n"), text.replace('\n', "\r"), format!("\u{feff}{text}")];
    for bytes in [text.as_bytes(), crlf.as_bytes(), cr.as_bytes(), marked.as_bytes(), &latin1, &utf16] {
        let parsed @ (sources, unit) = &parse_files(&[("main", bytes)]);
        assert_eq!(found(parsed).last().unwrap(), "main:5:18 invalid-number");
        let at = sources.range(unit.diagnostics.last().unwrap().span).unwrap();
        let offset = sources.file(at.file).original_offset(at.range.start);
        assert!(bytes[offset..].starts_with(b"09") || bytes[offset..].starts_with(b"0\09"));
    }
}

#[test]
fn line_directives_renumber() {
    assert_eq!(found(&parse("#version 330\n#line 10\n\nint x = 09;")), ["main:11:9 invalid-number"]);
    assert_eq!(found(&parse("#version 150\n#line 10\n\nint x = 09;")), ["main:12:9 invalid-number"]);
    assert_eq!(found(&parse("#version 330\n#line 5 \"other\"\nint x = 09;")), ["other:5:9 invalid-number"]);
}

#[test]
fn a_token_knows_its_macros() {
    let parsed @ (sources, unit) = &parse("#define INNER 09\n#define OUTER(x) (x + INNER)\nint a = OUTER(08);");
    assert_eq!(found(parsed), ["main:3:15 invalid-number", "main:3:9 invalid-number"]);
    let chain = sources.expansions(unit.diagnostics[1].span);
    let chain: Vec<_> = chain.map(|step| (sources.name(step.name), sources.text(step.spelling))).collect();
    assert_eq!(chain, [("INNER", "09"), ("OUTER", "INNER")]);
}

#[test]
fn what_the_host_adds_leaves_lines_alone() {
    let mut sources = Sources::default();
    let file = sources.add("main", "#version 330\n#extension all : warn\nint x = HOST + FLAG;");
    let options = Options {
        defines: vec![("FLAG".into(), "08".into())],
        preludes: vec![sources.add("before", "flat in int a;\n#define HOST 1")],
        epilogues: vec![sources.add("after", "\nint z = 09;")],
        ..Options::default()
    };
    let unit = glisk_syntax::parse(&mut sources, file, &options, &mut NoIncludes);
    assert_eq!(found(&(sources, unit)), ["main:3:16 invalid-number", "after:2:9 invalid-number"]);
}
