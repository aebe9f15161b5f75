//! What Shadertoy puts before a shader.

use super::dialect::Code;

/// One pass of a Shadertoy shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ShadertoyPass {
    /// What it draws.
    pub output: ShadertoyOutput,
    /// The types of `iChannel0` to `iChannel3`.
    pub channels: [ShadertoyChannel; 4],
}

/// What a Shadertoy pass draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ShadertoyOutput {
    /// The picture, from `mainImage`, with alpha ignored.
    #[default]
    Image,
    /// A buffer, from `mainImage`.
    Buffer,
    /// A face of a cube map, from `mainCubemap`.
    Cube,
}

/// The type of an `iChannel` uniform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ShadertoyChannel {
    /// `sampler2D`
    #[default]
    Flat,
    /// `samplerCube`
    Cube,
    /// `sampler3D`
    Volume,
}

const UNIFORMS: [(&str, &str, &str); 10] = [
    ("vec3", "iResolution", ""),
    ("float", "iTime", ""),
    ("float", "iTimeDelta", ""),
    ("float", "iFrameRate", ""),
    ("int", "iFrame", ""),
    ("vec4", "iMouse", ""),
    ("vec4", "iDate", ""),
    ("float", "iSampleRate", ""),
    ("float", "iChannelTime", "[4]"),
    ("vec3", "iChannelResolution", "[4]"),
];

pub(super) const CHANNELS: [&str; 4] = ["iChannel0", "iChannel1", "iChannel2", "iChannel3"];

const START: &str = "\
#ifdef GL_ES
precision highp float;
precision highp int;
#endif
#if __VERSION__ >= 130
precision highp sampler3D;
out vec4 glisk_color;
#else
#define glisk_color gl_FragColor
#endif
#ifndef HW_PERFORMANCE
#define HW_PERFORMANCE 1
#endif
";

// `main` comes before the user's text, out of reach of its macros.
const MAIN_IMAGE: &str = "\
void mainImage(out vec4 color, in vec2 position);
void main() { vec4 color; mainImage(color, gl_FragCoord.xy); glisk_color = ";

/// `glisk_face` holds the directions of a face's s axis, t axis and centre.
const MAIN_CUBE: &str = "\
uniform mat3 glisk_face;
void mainCubemap(out vec4 color, in vec2 position, in vec3 origin, in vec3 direction);
void main() {
    vec3 direction = glisk_face * vec3(2.0 * gl_FragCoord.xy / iResolution.xy - 1.0, 1.0);
    mainCubemap(glisk_color, gl_FragCoord.xy, vec3(0.0), normalize(direction));
}
";

impl ShadertoyPass {
    /// The text to put before a shader, without the uniforms that `own` declares.
    pub(super) fn prelude(&self, own: Option<&Code>) -> String {
        let sampler = |channel| ["sampler2D", "samplerCube", "sampler3D"][channel as usize];
        let channels = CHANNELS.into_iter().zip(self.channels).map(|(name, channel)| (sampler(channel), name, ""));
        let mut text = String::from(START);
        for (ty, name, size) in UNIFORMS.into_iter().chain(channels) {
            if !own.is_some_and(|code| code.declares_uniform(name)) {
                text.extend(["uniform ", ty, " ", name, size, ";\n"]);
            }
        }
        text.extend(match self.output {
            ShadertoyOutput::Image => [MAIN_IMAGE, "vec4(color.rgb, 1.0); }\n"],
            ShadertoyOutput::Buffer => [MAIN_IMAGE, "color; }\n"],
            ShadertoyOutput::Cube => [MAIN_CUBE, ""],
        });
        text
    }
}
