//! Language versions, shader stages and target APIs.

use std::fmt;
use std::str::FromStr;

/// The dialect that a `#version` line selects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Profile {
    /// Desktop GLSL from 140 without the deprecated features.
    Core,
    /// Desktop GLSL with them: every version before 140, and later ones that say `compatibility`.
    Compatibility,
    /// GLSL ES.
    Es,
}

/// A version of the language, such as `330 core` or `300 es`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Version {
    /// The number as `#version` spells it.
    pub number: u16,
    /// The dialect.
    pub profile: Profile,
}

impl Version {
    /// In [`Version::at_least`], says that no version of a dialect qualifies.
    pub const NEVER: u16 = u16::MAX;
    const DESKTOP: [u16; 13] = [110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460];
    const ES: [u16; 4] = [100, 300, 310, 320];

    /// A desktop version with the profile that it has by default.
    pub const fn desktop(number: u16) -> Version {
        Version { number, profile: if number < 140 { Profile::Compatibility } else { Profile::Core } }
    }

    /// A version of GLSL ES.
    pub const fn es(number: u16) -> Version {
        Version { number, profile: Profile::Es }
    }

    /// Whether this is GLSL ES.
    pub const fn is_es(self) -> bool {
        matches!(self.profile, Profile::Es)
    }

    /// Whether this is desktop GLSL `desktop` or later, or GLSL ES `es` or later.
    pub const fn at_least(self, desktop: u16, es: u16) -> bool {
        self.number >= if self.is_es() { es } else { desktop }
    }

    /// The version that `#version number profile` means (GLSL 4.60, Version Declaration), or why it means none.
    pub fn declared(number: u16, profile: Option<&str>) -> Result<Version, String> {
        let es = Self::ES.contains(&number);
        if !es && !Self::DESKTOP.contains(&number) {
            let list = |numbers: &[u16]| numbers.iter().map(u16::to_string).collect::<Vec<_>>().join(", ");
            let (desktop, es) = (list(&Self::DESKTOP), list(&Self::ES));
            return Err(format!("there is no GLSL {number}; the versions are {desktop}, and for ES {es}"));
        }
        match (number, profile) {
            (100, None) => Ok(Version::es(100)),
            (..150, Some(profile)) => Err(format!("version {number} takes no profile; remove `{profile}`")),
            (_, Some("es")) if es => Ok(Version::es(number)),
            _ if es => Err(format!("version {number} is GLSL ES, so it is written `{number} es`")),
            (_, None | Some("core")) => Ok(Version::desktop(number)),
            (_, Some("compatibility")) => Ok(Version { number, profile: Profile::Compatibility }),
            (_, Some(profile)) => Err(format!("the profile of {number} is `core` or `compatibility`, not `{profile}`")),
        }
    }
}

/// As messages name it: `GLSL 330`, `GLSL ES 300`.
impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "GLSL {}{}", if self.is_es() { "ES " } else { "" }, self.number)
    }
}

/// Reads `330`, `330 core`, `300 es` or `300es`.
impl FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Version, String> {
        let (digits, profile) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        let number = digits.parse().map_err(|_| format!("`{text}` is not a version such as `330` or `300 es`"))?;
        match (number, profile.trim()) {
            (100, "es") | (_, "") => Version::declared(number, None),
            (_, profile) => Version::declared(number, Some(profile)),
        }
    }
}

/// A programmable stage, in pipeline order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stage {
    /// `.vert`
    Vertex,
    /// `.tesc`
    TessControl,
    /// `.tese`
    TessEvaluation,
    /// `.geom`
    Geometry,
    /// `.task`
    Task,
    /// `.mesh`
    Mesh,
    /// `.frag`
    Fragment,
    /// `.comp`
    Compute,
    /// `.rgen`
    RayGeneration,
    /// `.rint`
    Intersection,
    /// `.rahit`
    AnyHit,
    /// `.rchit`
    ClosestHit,
    /// `.rmiss`
    Miss,
    /// `.rcall`
    Callable,
}

impl Stage {
    /// Every stage, in pipeline order.
    pub const ALL: [Stage; 14] = {
        use Stage::*;
        [
            Vertex,
            TessControl,
            TessEvaluation,
            Geometry,
            Task,
            Mesh,
            Fragment,
            Compute,
            RayGeneration,
            Intersection,
            AnyHit,
            ClosestHit,
            Miss,
            Callable,
        ]
    };

    /// Whether it is a stage of a ray tracing pipeline.
    pub fn traces_rays(self) -> bool {
        self >= Stage::RayGeneration
    }

    /// The usual file suffix, which is also what `--stage` takes.
    pub const fn suffix(self) -> &'static str {
        [
            "vert", "tesc", "tese", "geom", "task", "mesh", "frag", "comp", "rgen", "rint", "rahit", "rchit", "rmiss",
            "rcall",
        ][self as usize]
    }
}

/// As messages name it: `vertex`, `tessellation control`.
impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let names = [
            "vertex",
            "tessellation control",
            "tessellation evaluation",
            "geometry",
            "task",
            "mesh",
            "fragment",
            "compute",
            "ray generation",
            "intersection",
            "any-hit",
            "closest-hit",
            "miss",
            "callable",
        ];
        f.write_str(names[*self as usize])
    }
}

/// Reads a [`Stage::suffix`].
impl FromStr for Stage {
    type Err = String;

    fn from_str(text: &str) -> Result<Stage, String> {
        let stage = Stage::ALL.into_iter().find(|stage| stage.suffix() == text);
        stage.ok_or_else(|| format!("`{text}` is not one of {}", Stage::ALL.map(Stage::suffix).join(", ")))
    }
}

/// The API whose rules apply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Target {
    /// OpenGL and OpenGL ES.
    #[default]
    OpenGl,
    /// WebGL 1 and 2.
    WebGl,
    /// Vulkan.
    Vulkan,
}

/// Reads `opengl`, `webgl` or `vulkan`.
impl FromStr for Target {
    type Err = String;

    fn from_str(text: &str) -> Result<Target, String> {
        match text {
            "opengl" => Ok(Target::OpenGl),
            "webgl" => Ok(Target::WebGl),
            "vulkan" => Ok(Target::Vulkan),
            _ => Err(format!("`{text}` is not one of opengl, webgl, vulkan")),
        }
    }
}
