//! The commands that set fixed-function state. As in OpenGL, a setting is kept while its test is disabled.

use glisk_engine::{
    Blend, BlendFactor, BlendOp, Compare, Compatibility, Cull, DepthTest, DrawState, PolygonMode, StencilOp,
    StencilTest, Viewport,
};

use super::Outcome;
use super::words::{Number, Words};

pub const COMPARES: &[(&str, Compare)] = &[
    ("never", Compare::Never),
    ("less", Compare::Less),
    ("equal", Compare::Equal),
    ("lequal", Compare::LessEqual),
    ("greater", Compare::Greater),
    ("notequal", Compare::NotEqual),
    ("gequal", Compare::GreaterEqual),
    ("always", Compare::Always),
];

const FACES: &[(&str, Cull)] = &[("FRONT", Cull::Front), ("BACK", Cull::Back), ("FRONT_AND_BACK", Cull::Both)];

const MODES: &[(&str, PolygonMode)] =
    &[("FILL", PolygonMode::Fill), ("LINE", PolygonMode::Line), ("POINT", PolygonMode::Point)];

const STENCIL_OPS: &[(&str, StencilOp)] = &[
    ("KEEP", StencilOp::Keep),
    ("ZERO", StencilOp::Zero),
    ("REPLACE", StencilOp::Replace),
    ("INCR", StencilOp::Increment),
    ("DECR", StencilOp::Decrement),
    ("INVERT", StencilOp::Invert),
    ("INCR_WRAP", StencilOp::IncrementWrap),
    ("DECR_WRAP", StencilOp::DecrementWrap),
];

const BLEND_OPS: &[(&str, BlendOp)] = &[
    ("FUNC_ADD", BlendOp::Add),
    ("FUNC_SUBTRACT", BlendOp::Subtract),
    ("FUNC_REVERSE_SUBTRACT", BlendOp::ReverseSubtract),
    ("MIN", BlendOp::Min),
    ("MAX", BlendOp::Max),
];

const FACTORS: &[(&str, BlendFactor)] = &[
    ("ZERO", BlendFactor::Zero),
    ("ONE", BlendFactor::One),
    ("SRC_COLOR", BlendFactor::SrcColor),
    ("ONE_MINUS_SRC_COLOR", BlendFactor::OneMinusSrcColor),
    ("DST_COLOR", BlendFactor::DstColor),
    ("ONE_MINUS_DST_COLOR", BlendFactor::OneMinusDstColor),
    ("SRC_ALPHA", BlendFactor::SrcAlpha),
    ("ONE_MINUS_SRC_ALPHA", BlendFactor::OneMinusSrcAlpha),
    ("DST_ALPHA", BlendFactor::DstAlpha),
    ("ONE_MINUS_DST_ALPHA", BlendFactor::OneMinusDstAlpha),
    ("CONSTANT_COLOR", BlendFactor::ConstantColor),
    ("ONE_MINUS_CONSTANT_COLOR", BlendFactor::OneMinusConstantColor),
    ("CONSTANT_ALPHA", BlendFactor::ConstantAlpha),
    ("ONE_MINUS_CONSTANT_ALPHA", BlendFactor::OneMinusConstantAlpha),
    ("SRC_ALPHA_SATURATE", BlendFactor::SrcAlphaSaturate),
    ("SRC1_COLOR", BlendFactor::Src1Color),
    ("ONE_MINUS_SRC1_COLOR", BlendFactor::OneMinusSrc1Color),
    ("SRC1_ALPHA", BlendFactor::Src1Alpha),
    ("ONE_MINUS_SRC1_ALPHA", BlendFactor::OneMinusSrc1Alpha),
];

/// What `enable` and `disable` switch.
#[derive(Clone, Copy)]
enum Switch {
    AlphaToCoverage,
    Blend,
    Cull,
    DepthClamp,
    DepthTest,
    PolygonOffset,
    ProgramPointSize,
    SampleShading,
    Scissor,
    Stencil,
    TwoSidedColor,
}

const SWITCHES: &[(&str, Switch)] = &[
    ("BLEND", Switch::Blend),
    ("CULL_FACE", Switch::Cull),
    ("DEPTH_CLAMP", Switch::DepthClamp),
    ("DEPTH_TEST", Switch::DepthTest),
    ("POLYGON_OFFSET_FILL", Switch::PolygonOffset),
    ("PROGRAM_POINT_SIZE", Switch::ProgramPointSize),
    ("SAMPLE_ALPHA_TO_COVERAGE", Switch::AlphaToCoverage),
    ("SAMPLE_SHADING", Switch::SampleShading),
    ("SCISSOR_TEST", Switch::Scissor),
    ("STENCIL_TEST", Switch::Stencil),
    ("VERTEX_PROGRAM_TWO_SIDE", Switch::TwoSidedColor),
];

const MAX_VIEWPORTS: usize = 16;

pub struct State {
    /// Everything that has no switch, and the settings of what has one.
    settings: DrawState,
    depth: DepthTest,
    stencil: [StencilTest; 2],
    blend: Blend,
    /// A bit for each [`Switch`].
    enabled: u32,
    pub patch_vertices: u32,
}

impl State {
    /// As in OpenGL, the viewport stays the window's whatever framebuffer is bound. ES always uses `gl_PointSize`.
    pub fn new([width, height]: [u32; 2], es: bool) -> Self {
        let viewports = vec![Viewport::new(0.0, 0.0, width as f32, height as f32); MAX_VIEWPORTS];
        Self {
            settings: DrawState {
                viewports,
                cull: Cull::Back,
                point_size: Some(1.0),
                clip_distances: 0,
                compatibility: Compatibility { clip_planes: vec![[0.0; 4]; 8], ..Default::default() },
                ..Default::default()
            },
            depth: DepthTest::default(),
            stencil: Default::default(),
            blend: Blend::new(BlendFactor::One, BlendFactor::Zero),
            enabled: u32::from(es) << Switch::ProgramPointSize as u32,
            patch_vertices: 3,
        }
    }

    pub fn clip_planes(&self) -> &[[f32; 4]] {
        &self.settings.compatibility.clip_planes
    }

    pub fn draw_state(&self) -> DrawState {
        let (on, mut state) = (|switch| self.enabled >> switch as u32 & 1 == 1, self.settings.clone());
        state.scissor = state.scissor.filter(|_| on(Switch::Scissor));
        state.cull = if on(Switch::Cull) { state.cull } else { Cull::None };
        state.polygon_offset = if on(Switch::PolygonOffset) { state.polygon_offset } else { [0.0; 2] };
        state.point_size = state.point_size.filter(|_| !on(Switch::ProgramPointSize));
        state.depth_clamp = on(Switch::DepthClamp);
        state.depth = on(Switch::DepthTest).then_some(self.depth);
        state.stencil = on(Switch::Stencil).then_some(self.stencil);
        state.colors.iter_mut().for_each(|color| color.blend = on(Switch::Blend).then_some(self.blend));
        state.alpha_to_coverage = on(Switch::AlphaToCoverage);
        state.sample_shading = on(Switch::SampleShading);
        state.compatibility.two_sided_color = on(Switch::TwoSidedColor);
        state
    }

    /// Carries out a command, and says whether it is one of this module's.
    pub fn command(&mut self, words: &mut Words) -> Outcome<bool> {
        let settings = &mut self.settings;
        match () {
            () if words.eat("enable") => self.switch(words, true)?,
            () if words.eat("disable") => self.switch(words, false)?,
            () if words.eat("blend") => self.blend(words)?,
            () if words.eat("stencil") => self.stencil(words)?,
            () if words.eat("depthfunc") => self.depth.compare = words.choice(COMPARES)?,
            () if words.eat("depth mask") => self.depth.write = words.uint()? != 0,
            () if words.eat("depth range") => {
                let range = words.floats()?;
                settings.viewports.iter_mut().for_each(|viewport| viewport.depth_range = range);
            }
            () if words.eat("color mask") => {
                let mask = words.uints()?.map(|flag| flag != 0);
                settings.colors.iter_mut().for_each(|color| color.write_mask = mask);
            }
            () if words.eat("viewport indexed") => {
                let viewport = settings.viewports.get_mut(words.uint()? as usize).ok_or("there are 16 viewports")?;
                (viewport.origin, viewport.size) = (words.floats()?, words.floats()?);
            }
            () if words.eat("clip plane") => {
                let plane = settings.compatibility.clip_planes.get_mut(words.uint()? as usize);
                *plane.ok_or("there are 8 clip planes")? = words.floats()?;
            }
            () if words.eat("scissor") => settings.scissor = Some(words.uints()?),
            () if words.eat("cull face") => settings.cull = words.choice(FACES)?,
            () if words.eat("frontface") => {
                settings.front_is_clockwise = words.choice(&[("cw", true), ("ccw", false)])?
            }
            () if words.eat("polygon mode GL_FRONT_AND_BACK") => settings.polygon_mode = words.choice(MODES)?,
            () if words.eat("polygon offset") => settings.polygon_offset = words.floats()?,
            () if words.eat("line width") => [settings.line_width] = words.floats()?,
            () if words.eat("point size") => settings.point_size = Some(words.floats::<1>()?[0]),
            () if words.eat("provoking vertex") => {
                settings.provoking_first = words.choice(&[("first", true), ("last", false)])?;
            }
            () if words.eat("shade model") => {
                settings.compatibility.flat_color = words.choice(&[("flat", true), ("smooth", false)])?;
            }
            () if words.eat("patch parameter vertices") => self.patch_vertices = words.uint()?,
            () if words.eat("patch parameter default level outer") => settings.outer_levels = words.floats()?,
            () if words.eat("patch parameter default level inner") => settings.inner_levels = words.floats()?,
            () => return Ok(false),
        }
        Ok(true)
    }

    fn switch(&mut self, words: &mut Words, on: bool) -> Outcome {
        let name = { *words }.next().unwrap_or_default();
        let plane = name.strip_prefix("GL_CLIP_PLANE").or(name.strip_prefix("GL_CLIP_DISTANCE"));
        if let Some(plane @ ..8) = plane.and_then(|digit| digit.parse::<u8>().ok()) {
            self.settings.clip_distances = self.settings.clip_distances & !(1 << plane) | u8::from(on) << plane;
        } else {
            let bit = words.choice(SWITCHES)? as u32;
            self.enabled = self.enabled & !(1 << bit) | u32::from(on) << bit;
        }
        Ok(())
    }

    fn blend(&mut self, words: &mut Words) -> Outcome {
        let Blend { color, alpha } = &mut self.blend;
        match words.word("`func`, `equation` or `color`")? {
            "func" => {
                (color.src, color.dst) = (words.choice(FACTORS)?, words.choice(FACTORS)?);
                (alpha.src, alpha.dst) = if words.is_empty() {
                    (color.src, color.dst)
                } else {
                    (words.choice(FACTORS)?, words.choice(FACTORS)?)
                };
            }
            "equation" => {
                color.op = words.choice(BLEND_OPS)?;
                alpha.op = if words.is_empty() { color.op } else { words.choice(BLEND_OPS)? };
            }
            "color" => self.settings.blend_color = words.floats()?,
            other => return Err(format!("expected `func`, `equation` or `color`, but found `{other}`").into()),
        }
        Ok(())
    }

    fn stencil(&mut self, words: &mut Words) -> Outcome {
        let setting = words.word("`func`, `op` or `mask`")?;
        let sides = match words.optional(FACES) {
            Some(Cull::Front) => 0..1,
            Some(Cull::Back) => 1..2,
            _ => 0..2,
        };
        for side in &mut self.stencil[sides] {
            let mut words = *words;
            let byte = |words: &mut Words| words.number(Number::Uint).map(|value| value as u32 as u8);
            match setting {
                "func" => {
                    (side.compare, side.reference, side.read_mask) =
                        (words.choice(COMPARES)?, byte(&mut words)?, byte(&mut words)?)
                }
                "op" => {
                    for op in [&mut side.fail, &mut side.depth_fail, &mut side.pass] {
                        *op = words.choice(STENCIL_OPS)?;
                    }
                }
                "mask" => side.write_mask = byte(&mut words)?,
                other => return Err(format!("expected `func`, `op` or `mask`, but found `{other}`").into()),
            }
        }
        Ok(())
    }
}
