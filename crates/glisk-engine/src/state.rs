//! The fixed-function state of a draw.

use crate::Framebuffer;

/// A test of an incoming value (on the left) against a stored one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Compare {
    Never,
    Less,
    Equal,
    LessEqual,
    Greater,
    NotEqual,
    GreaterEqual,
    Always,
}

/// The depth test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DepthTest {
    /// What a fragment's depth must be, compared with the stored depth.
    pub compare: Compare,
    /// Whether a fragment that passes stores its depth.
    pub write: bool,
}

impl Default for DepthTest {
    fn default() -> Self {
        Self { compare: Compare::Less, write: true }
    }
}

/// What happens to a stored stencil value (OpenGL 4.6, 17.3.3).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names are OpenGL's")]
pub enum StencilOp {
    Keep,
    Zero,
    Replace,
    Increment,
    Decrement,
    Invert,
    IncrementWrap,
    DecrementWrap,
}

/// The stencil test for one side of a primitive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StencilTest {
    /// What `reference` must be, compared with the stored value.
    pub compare: Compare,
    /// The value to compare, and to store on [`StencilOp::Replace`].
    pub reference: u8,
    /// The bits that are compared.
    pub read_mask: u8,
    /// The bits that may change.
    pub write_mask: u8,
    /// Applied when the stencil test fails.
    pub fail: StencilOp,
    /// Applied when the stencil test passes and the depth test fails.
    pub depth_fail: StencilOp,
    /// Applied when both pass.
    pub pass: StencilOp,
}

impl Default for StencilTest {
    fn default() -> Self {
        let (keep, compare) = (StencilOp::Keep, Compare::Always);
        Self { compare, reference: 0, read_mask: 0xff, write_mask: 0xff, fail: keep, depth_fail: keep, pass: keep }
    }
}

/// What a colour is multiplied by before blending (OpenGL 4.6, table 17.2).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names are OpenGL's")]
pub enum BlendFactor {
    Zero,
    One,
    SrcColor,
    OneMinusSrcColor,
    DstColor,
    OneMinusDstColor,
    SrcAlpha,
    OneMinusSrcAlpha,
    DstAlpha,
    OneMinusDstAlpha,
    ConstantColor,
    OneMinusConstantColor,
    ConstantAlpha,
    OneMinusConstantAlpha,
    SrcAlphaSaturate,
    Src1Color,
    OneMinusSrc1Color,
    Src1Alpha,
    OneMinusSrc1Alpha,
}

/// How the incoming and stored colours are combined (OpenGL 4.6, table 17.1).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names are OpenGL's")]
pub enum BlendOp {
    Add,
    Subtract,
    ReverseSubtract,
    Min,
    Max,
}

/// `op(incoming * src, stored * dst)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlendEquation {
    /// The factor for the fragment's colour.
    pub src: BlendFactor,
    /// The factor for the stored colour.
    pub dst: BlendFactor,
    /// How the two are combined.
    pub op: BlendOp,
}

/// Blending for one colour surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Blend {
    /// For red, green and blue.
    pub color: BlendEquation,
    /// For alpha.
    pub alpha: BlendEquation,
}

impl Blend {
    /// Ordinary transparency.
    pub const ALPHA: Self = Self::new(BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha);

    /// Adds the two colours with these factors, as `glBlendFunc` does.
    pub const fn new(src: BlendFactor, dst: BlendFactor) -> Self {
        let equation = BlendEquation { src, dst, op: BlendOp::Add };
        Self { color: equation, alpha: equation }
    }
}

/// How fragments reach one colour surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ColorState {
    /// `None` replaces the stored colour. Integer formats never blend.
    pub blend: Option<Blend>,
    /// Which of red, green, blue and alpha are written.
    pub write_mask: [bool; 4],
}

impl Default for ColorState {
    fn default() -> Self {
        Self { blend: None, write_mask: [true; 4] }
    }
}

/// The sides of triangles to drop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Cull {
    #[default]
    None,
    Front,
    Back,
    Both,
}

/// How much of a triangle is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PolygonMode {
    /// Its inside.
    #[default]
    Fill,
    /// Its edges.
    Line,
    /// Its corners.
    Point,
}

/// Where clip space lands on the framebuffer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// The lower left corner, in pixels.
    pub origin: [f32; 2],
    /// The width and height in pixels.
    pub size: [f32; 2],
    /// The depths of the near and far planes, which are clamped to 0..1.
    pub depth_range: [f32; 2],
}

impl Viewport {
    /// A viewport with the whole range of depth.
    pub fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { origin: [x, y], size: [width, height], depth_range: [0.0, 1.0] }
    }

    pub(crate) fn depths(&self) -> [f32; 2] {
        self.depth_range.map(|depth| depth.clamp(0.0, 1.0))
    }
}

/// Everything about a draw but its shaders, vertices and resources. The default is OpenGL's.
#[derive(Clone, Debug, PartialEq)]
pub struct DrawState {
    /// The viewports for `gl_ViewportIndex` to choose from. With none, the whole framebuffer is used.
    pub viewports: Vec<Viewport>,
    /// The only pixels to touch, as x, y, width and height.
    pub scissor: Option<[u32; 4]>,
    /// The sides of triangles to drop.
    pub cull: Cull,
    /// Whether the front of a triangle is the side from which its vertices run clockwise.
    pub front_is_clockwise: bool,
    /// How much of a triangle is drawn.
    pub polygon_mode: PolygonMode,
    /// The factor and units of `glPolygonOffset`.
    pub polygon_offset: [f32; 2],
    /// Whether `flat` inputs come from a primitive's first vertex rather than its last.
    pub provoking_first: bool,
    /// The size of every point, or `None` to use `gl_PointSize`.
    pub point_size: Option<f32>,
    /// The width of lines in pixels.
    pub line_width: f32,
    /// Bit `i` clips by `gl_ClipDistance[i]`, if the shader writes it. All are set by default.
    pub clip_distances: u8,
    /// Clamps depth to its range, in place of clipping at the near and far planes.
    pub depth_clamp: bool,
    /// `None` neither tests nor writes depth.
    pub depth: Option<DepthTest>,
    /// For front and back faces.
    pub stencil: Option<[StencilTest; 2]>,
    /// For each colour surface.
    pub colors: [ColorState; Framebuffer::MAX_COLORS],
    /// The colour of [`BlendFactor::ConstantColor`].
    pub blend_color: [f32; 4],
    /// Turns the first output's alpha into the share of samples covered.
    pub alpha_to_coverage: bool,
    /// Runs the fragment shader for each sample, even if it has no per-sample input.
    pub sample_shading: bool,
    /// The outer tessellation levels of a program with no control shader.
    pub outer_levels: [f32; 4],
    /// The inner tessellation levels of a program with no control shader.
    pub inner_levels: [f32; 2],
    /// What the compatibility profile's built-in variables do.
    pub compatibility: Compatibility,
}

/// The meaning of built-in variables that only the compatibility profile has.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Compatibility {
    /// Back faces read `gl_BackColor` rather than `gl_FrontColor`.
    pub two_sided_color: bool,
    /// `gl_Color` and `gl_SecondaryColor` are flat, unless the shader says otherwise.
    pub flat_color: bool,
    /// The planes that clip `gl_ClipVertex` (or else `gl_Position`) when a shader writes no `gl_ClipDistance`.
    pub clip_planes: Vec<[f32; 4]>,
}

impl Default for DrawState {
    fn default() -> Self {
        Self {
            viewports: Vec::new(),
            scissor: None,
            cull: Cull::None,
            front_is_clockwise: false,
            polygon_mode: PolygonMode::Fill,
            polygon_offset: [0.0; 2],
            provoking_first: false,
            point_size: None,
            line_width: 1.0,
            clip_distances: u8::MAX,
            depth_clamp: false,
            depth: None,
            stencil: None,
            colors: Default::default(),
            blend_color: [0.0; 4],
            alpha_to_coverage: false,
            sample_shading: false,
            outer_levels: [1.0; 4],
            inner_levels: [1.0; 2],
            compatibility: Compatibility::default(),
        }
    }
}
