//! Which versions, extensions and stages have a feature.

use glisk_syntax::{Diagnostic, Profile, Span, Stage, Version};

use crate::extension::Extension;
use crate::rules;

/// In place of a version number: no version of that dialect.
pub(crate) const NO: u16 = Version::NEVER;

pub(crate) const VERT: u16 = stage_bit(Stage::Vertex);
pub(crate) const TESC: u16 = stage_bit(Stage::TessControl);
pub(crate) const TESE: u16 = stage_bit(Stage::TessEvaluation);
pub(crate) const GEOM: u16 = stage_bit(Stage::Geometry);
pub(crate) const FRAG: u16 = stage_bit(Stage::Fragment);
pub(crate) const COMP: u16 = stage_bit(Stage::Compute);
pub(crate) const TASK: u16 = stage_bit(Stage::Task);
pub(crate) const MESH: u16 = stage_bit(Stage::Mesh);
pub(crate) const RGEN: u16 = stage_bit(Stage::RayGeneration);
pub(crate) const RINT: u16 = stage_bit(Stage::Intersection);
pub(crate) const RAHIT: u16 = stage_bit(Stage::AnyHit);
pub(crate) const RCHIT: u16 = stage_bit(Stage::ClosestHit);
pub(crate) const RMISS: u16 = stage_bit(Stage::Miss);
pub(crate) const RCALL: u16 = stage_bit(Stage::Callable);
/// The stages that run in workgroups.
pub(crate) const GROUPED: u16 = COMP | TASK | MESH;
pub(crate) const RAY_STAGES: u16 = RGEN | RINT | RAHIT | RCHIT | RMISS | RCALL;
pub(crate) const ALL_STAGES: u16 = u16::MAX;

pub(crate) const fn stage_bit(stage: Stage) -> u16 {
    1 << stage as u8
}

/// The conditions under which a feature exists.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gate {
    desktop: u16,
    es: u16,
    extensions: u128,
    stages: u16,
    era: Era,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Era {
    Current,
    /// Gone from GLSL ES 300 and from the core profile of 420.
    Legacy,
    /// In the compatibility profile only.
    Compatibility,
    /// Not in Vulkan.
    OpenGl,
}

/// A feature of desktop GLSL from `desktop` on, and of GLSL ES from `es` on.
pub(crate) const fn since(desktop: u16, es: u16) -> Gate {
    Gate { desktop, es, extensions: 0, stages: ALL_STAGES, era: Era::Current }
}

impl Gate {
    /// The feature also comes with any of these extensions.
    pub const fn or(mut self, mut extensions: &[Extension]) -> Self {
        while let [first, rest @ ..] = extensions {
            self.extensions |= first.bit();
            extensions = rest;
        }
        self
    }

    /// The feature is in these stages only.
    pub const fn only(self, stages: u16) -> Self {
        Self { stages, ..self }
    }

    /// The feature is gone from GLSL ES 300 and from the core profile of 420.
    pub const fn legacy(self) -> Self {
        Self { era: Era::Legacy, ..self }
    }

    /// The feature is not in Vulkan.
    pub const fn opengl(self) -> Self {
        Self { era: Era::OpenGl, ..self }
    }

    /// The feature needs the compatibility profile.
    pub const fn compatibility(self) -> Self {
        Self { era: Era::Compatibility, ..self }
    }
}

/// In words: `GLSL 400, GLSL ES 320 or GL_ARB_gpu_shader5; fragment shaders only`.
impl std::fmt::Display for Gate {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let desktop = (self.desktop != NO).then(|| format!("GLSL {}", self.desktop.max(110)));
        let es = (self.es != NO).then(|| format!("GLSL ES {}", self.es.max(100)));
        let extensions = Extension::ALL.iter().filter(|extension| self.extensions & extension.bit() != 0);
        let ways: Vec<String> = desktop.into_iter().chain(es).chain(extensions.map(|it| it.name().into())).collect();
        f.write_str(&ways.join(", "))?;
        f.write_str(match self.era {
            Era::OpenGl => "; not in Vulkan",
            Era::Current => "",
            Era::Legacy => "; gone from core GLSL 420 and GLSL ES 300",
            Era::Compatibility => "; compatibility profile only",
        })?;
        if self.stages != ALL_STAGES {
            let stages = Stage::ALL.into_iter().filter(|&stage| self.stages & stage_bit(stage) != 0);
            write!(f, "; {} shaders only", stages.map(|stage| stage.to_string()).collect::<Vec<_>>().join(", "))?;
        }
        Ok(())
    }
}

/// The language of one shader, at one point in its text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dialect {
    pub version: Version,
    /// The extensions that are enabled, and those of them whose use is to be warned of.
    pub extensions: u128,
    pub warned: u128,
    /// The shader's stage, or every stage for a library file.
    pub stages: u16,
}

impl Dialect {
    #[inline]
    pub fn has(&self, gate: &Gate) -> bool {
        self.has_in_some_stage(gate) && self.in_stage(gate)
    }

    #[inline]
    pub fn has_in_some_stage(&self, gate: &Gate) -> bool {
        (self.version.at_least(gate.desktop, gate.es) || self.extensions & gate.extensions != 0) && !self.removed(gate)
    }

    pub fn is_vulkan(&self) -> bool {
        self.extensions & Extension::KHR_vulkan_glsl.bit() != 0
    }

    pub fn in_stage(&self, gate: &Gate) -> bool {
        self.stages & gate.stages != 0
    }

    pub fn removed(&self, gate: &Gate) -> bool {
        let compatible = || {
            self.version.profile == Profile::Compatibility || self.extensions & Extension::ARB_compatibility.bit() != 0
        };
        match gate.era {
            Era::Current => false,
            Era::Legacy => self.version.at_least(420, 300) && !compatible(),
            Era::Compatibility => !compatible() || self.is_vulkan(),
            Era::OpenGl => self.is_vulkan(),
        }
    }

    /// The extension to warn of, if only extensions with the `warn` behaviour give the feature.
    pub fn warned_extension(&self, gate: &Gate) -> Option<Extension> {
        let giving = self.extensions & gate.extensions;
        if self.warned == 0 || giving & !self.warned != 0 || self.version.at_least(gate.desktop, gate.es) {
            return None;
        }
        Extension::ALL.iter().copied().find(|extension| giving & extension.bit() != 0)
    }

    /// Says why the shader lacks `what`, and what would give it.
    pub fn explain(&self, gate: &Gate, what: &str, span: Span) -> Diagnostic {
        let version = self.version;
        if self.removed(gate) {
            let place = match gate.era {
                Era::OpenGl | Era::Compatibility if self.is_vulkan() => "Vulkan".into(),
                _ if version.is_es() => version.to_string(),
                _ => format!("the core profile of {version}"),
            };
            return Diagnostic::error(&rules::REMOVED, span, format!("{what} is not in {place}"));
        }
        if !self.in_stage(gate) {
            let names = |stages: u16| {
                let stages = Stage::ALL.into_iter().filter(|&stage| stages & stage_bit(stage) != 0);
                stages.map(|stage| stage.to_string()).collect::<Vec<_>>().join(", ")
            };
            let message = format!("{what} is not available in a {} shader", names(self.stages));
            let mut diagnostic = Diagnostic::error(&rules::WRONG_STAGE, span, message);
            diagnostic.note(format!("it is for these stages: {}", names(gate.stages)));
            return diagnostic;
        }
        let mut diagnostic =
            Diagnostic::error(&rules::UNAVAILABLE, span, format!("{what} is not available in {version}"));
        let (first, suffix) = if version.is_es() { (gate.es, " es") } else { (gate.desktop, "") };
        let newer = (first != NO).then(|| format!("use `#version {first}{suffix}` or later"));
        // Others give what this one does only along with their own subject.
        let mut extensions = [Extension::ARB_shading_language_420pack].iter().chain(Extension::ALL);
        let extension = extensions.find(|e| gate.extensions & e.bit() != 0 && e.exists_in(version));
        let enable = extension.map(|extension| match extension {
            Extension::KHR_vulkan_glsl => "it is for Vulkan: use `--target vulkan`".into(),
            _ => format!("add `#extension {} : enable`", extension.name()),
        });
        let ways: Vec<_> = newer.into_iter().chain(enable).collect();
        if !ways.is_empty() {
            diagnostic.help(ways.join(", or "));
        } else if version.is_es() && gate.desktop != NO {
            diagnostic.note(format!("only desktop GLSL has it, from {} on", gate.desktop));
        }
        diagnostic
    }
}
