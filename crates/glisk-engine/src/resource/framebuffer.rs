//! Sets of render targets.

use super::surface::Extent;
use super::{Format, Surface};
use crate::{Error, Result};

/// The surfaces that a draw writes. They must agree in size, layers and samples.
#[derive(Clone, Debug, Default)]
pub struct Framebuffer {
    /// The target of the fragment output at each location.
    pub colors: Vec<Option<Surface>>,
    /// A surface with a depth format. Without one, the depth test always passes.
    pub depth: Option<Surface>,
    /// A [`Format::Stencil8`] surface. Without one, the stencil test always passes.
    pub stencil: Option<Surface>,
}

impl Framebuffer {
    /// The most colour surfaces.
    pub const MAX_COLORS: usize = 8;

    /// A framebuffer with one colour surface and nothing else.
    pub fn new(color: &Surface) -> Self {
        Self { colors: vec![Some(color.clone())], ..Self::default() }
    }

    /// Checks the surfaces, and gives the size that they share.
    pub(crate) fn extent(&self) -> Result<Extent> {
        let mut extents = self.colors.iter().chain([&self.depth, &self.stencil]).flatten().map(|s| s.extent);
        let problem = match extents.next() {
            None => "has no surfaces",
            Some(first) if extents.any(|extent| extent != first) => "has surfaces that differ in size or samples",
            _ if self.colors.len() > Self::MAX_COLORS => "has more than 8 colour surfaces",
            _ if self.depth.as_ref().is_some_and(|s| !s.format().is_depth()) => "needs a depth format for depth",
            _ if self.stencil.as_ref().is_some_and(|s| s.format() != Format::Stencil8) => "needs Stencil8 for stencil",
            Some(extent) => return Ok(extent),
        };
        Err(Error::Invalid(format!("the framebuffer {problem}")))
    }
}
