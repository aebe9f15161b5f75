//! Splitting a script into its sections.

use std::path::Path;

use crate::Stage;

use super::{Outcome, Problem};

const PASSTHROUGH: &str = "#if __VERSION__ >= 130
in vec4 piglit_vertex;
#else
attribute vec4 piglit_vertex;
#endif
void main() { gl_Position = piglit_vertex; }
";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Require,
    Shader(Stage),
    VertexData,
    Indices,
    Test,
}

/// One line, without the space around it.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

#[derive(Clone, Copy)]
pub struct Section<'a> {
    pub kind: Kind,
    /// How many lines of the script come before its text.
    pub lines_before: usize,
    pub text: &'a str,
}

pub struct Script<'a> {
    pub path: &'a Path,
    pub sections: Vec<Section<'a>>,
}

impl<'a> Script<'a> {
    /// Text before the first section is a comment.
    pub fn parse(path: &'a Path, text: &'a str) -> Outcome<Self> {
        let (mut sections, mut open, mut offset) = (Vec::<Section>::new(), None, 0);
        for (number, line) in (1..).zip(text.split_inclusive('\n')) {
            offset += line.len();
            if line.starts_with('[') {
                let header = line.split_inclusive(']').next().unwrap_or(line).trim_end();
                let unknown = || Problem::from("there is no such section").at(path, Line { number, text: header });
                let (kind, fixed) = section(header).ok_or_else(unknown)?;
                sections.push(Section { kind, lines_before: number, text: fixed.unwrap_or_default() });
                open = fixed.is_none().then_some(offset);
            } else if let Some((start, section)) = open.zip(sections.last_mut()) {
                section.text = &text[start..offset];
            }
        }
        Ok(Self { path, sections })
    }

    /// The lines of one kind of section that are neither blank nor comments.
    pub fn lines(&self, kind: Kind) -> impl Iterator<Item = Line<'a>> {
        let sections = self.sections.iter().filter(move |section| section.kind == kind);
        let lines = sections.flat_map(|section| (section.lines_before + 1..).zip(section.text.lines()));
        let lines = lines.map(|(number, text)| Line { number, text: text.trim() });
        lines.filter(|line| !line.text.is_empty() && !line.text.starts_with('#'))
    }

    pub fn commands(&self) -> impl Iterator<Item = Line<'a>> {
        self.lines(Kind::Test)
    }

    pub fn shaders(&self) -> impl Iterator<Item = (Stage, &Section<'a>)> {
        self.sections.iter().filter_map(|it| if let Kind::Shader(stage) = it.kind { Some((stage, it)) } else { None })
    }
}

/// What a header opens, and the section's text if that is fixed.
fn section(header: &str) -> Option<(Kind, Option<&'static str>)> {
    let kind = match header {
        "[require]" => Kind::Require,
        "[vertex shader passthrough]" => return Some((Kind::Shader(Stage::Vertex), Some(PASSTHROUGH))),
        "[vertex shader]" => Kind::Shader(Stage::Vertex),
        "[tessellation control shader]" => Kind::Shader(Stage::TessControl),
        "[tessellation evaluation shader]" => Kind::Shader(Stage::TessEvaluation),
        "[geometry shader]" => Kind::Shader(Stage::Geometry),
        "[fragment shader]" => Kind::Shader(Stage::Fragment),
        "[compute shader]" => Kind::Shader(Stage::Compute),
        "[vertex data]" => Kind::VertexData,
        "[elements]" => Kind::Indices,
        "[test]" => Kind::Test,
        _ => return None,
    };
    Some((kind, None))
}
