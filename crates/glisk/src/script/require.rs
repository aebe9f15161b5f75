//! The `[require]` section.

use crate::{LinkOptions, Version};

use super::sections::{Kind, Script};
use super::words::{Number, Words};
use super::{Outcome, Problem};

/// Extensions that add nothing to the language, and whose features scripts can reach.
const API_EXTENSIONS: &[&str] = &[
    "GL_ARB_blend_func_extended",
    "GL_ARB_depth_clamp",
    "GL_ARB_depth_texture",
    "GL_ARB_ES2_compatibility",
    "GL_ARB_ES3_compatibility",
    "GL_ARB_framebuffer_object",
    "GL_ARB_program_interface_query",
    "GL_ARB_provoking_vertex",
    "GL_ARB_texture_float",
    "GL_ARB_texture_rg",
    "GL_ARB_texture_storage",
    "GL_ARB_texture_swizzle",
    "GL_EXT_provoking_vertex",
    "GL_EXT_texture_swizzle",
];

/// What a script asks of the context.
pub struct Requirements {
    /// The version of a shader that has no `#version`.
    pub version: Version,
    pub size: [u32; 2],
    pub samples: u32,
    pub link: LinkOptions,
    /// Whether OpenGL would give a context without the legacy state.
    pub core: bool,
}

/// Skips a test that needs an extension which glisk lacks or, after `!`, one that it has.
pub fn extension(name: &str) -> Outcome {
    let has = |name| API_EXTENSIONS.contains(&name) || crate::sema::extension_names().any(|known| known == name);
    match name.strip_prefix('!') {
        Some(name) if has(name) => Err(Problem::Skip(format!("it is for implementations without {name}"))),
        None if !has(name) => Err(Problem::Skip(format!("glisk lacks {name}"))),
        _ => Ok(()),
    }
}

/// Reads a version such as `3.30` as 330.
pub fn version_number(words: &mut Words) -> Outcome<u16> {
    Ok((words.number(Number::Double)? * 100.0).round() as u16)
}

impl Requirements {
    pub fn parse(script: &Script) -> Outcome<Self> {
        let mut this = Self {
            version: Version::desktop(110),
            size: [250; 2],
            samples: 1,
            link: LinkOptions::default(),
            core: false,
        };
        for line in script.lines(Kind::Require) {
            this.add(Words::new(line.text)).map_err(|problem| problem.at(script.path, line))?;
        }
        this.core &= !script.lines(Kind::Require).any(|line| line.text.contains("COMPAT"));
        Ok(this)
    }

    fn add(&mut self, mut words: Words) -> Outcome {
        match words.next().unwrap_or_default() {
            api @ ("GLSL" | "GL") => {
                let es = words.eat("ES");
                _ = words.eat("CORE") || words.eat("COMPAT");
                words.choice(&[(">=", ())])?;
                let (number, es) = (version_number(&mut words)?, es || words.eat("es"));
                if number > if es { 320 } else { 460 } {
                    return Err(Problem::Skip(format!("there is no such version of {api}")));
                }
                self.core |= es || number >= if api == "GL" { 310 } else { 140 };
                if api == "GLSL" {
                    self.version = if es { Version::es(number) } else { Version::desktop(number) };
                }
            }
            "SIZE" => self.size = words.uints()?,
            "SAMPLES" => self.samples = words.uint()?,
            "SSO" => self.link.separable = true,
            "SEPARABLE" => self.link = LinkOptions { separable: true, redeclared_blocks: true },
            "SPIRV" if words.eat("ONLY") => return Err(Problem::Skip("glisk does not read SPIR-V".into())),
            // The linker knows the limits, and reports a program that is past one.
            limit if limit.starts_with("GL_MAX_") => {}
            name if name.starts_with("GL_") || name.starts_with("!GL_") => extension(name)?,
            // As in piglit, anything else is a comment. There is always a depth buffer.
            _ => {}
        }
        Ok(())
    }
}
