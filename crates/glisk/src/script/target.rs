//! The framebuffers that a script draws to and probes.

use glisk_engine::{Bindings, Format, Framebuffer, Surface, Texture};

use super::words::Words;
use super::{Outcome, textures};

#[derive(Clone)]
pub enum Target {
    Surfaces(Framebuffer),
    /// Level 0 of a texture for each colour output. Shaders may also write them as images, so the textures hold the
    /// pixels, and surfaces are made only for as long as one command.
    Textures(Vec<Option<Texture>>),
}

impl Target {
    pub fn window([width, height]: [u32; 2], samples: u32) -> Outcome<Self> {
        let surface = |format| Surface::with_layers_and_samples(format, width, height, 1, samples).map(Some);
        let (depth, stencil) = (surface(Format::Depth32F)?, surface(Format::Stencil8)?);
        Ok(Self::Surfaces(Framebuffer { colors: vec![surface(Format::Rgba8)?], depth, stencil }))
    }

    /// Reads the rest of an `fb` command.
    pub fn parse(words: &mut Words, bindings: &Bindings, window: &Target) -> Outcome<Self> {
        if words.eat("tex 2d") || words.eat("tex layered") {
            let attachment = |unit| match unit {
                "-1" => Ok(None),
                unit => textures::bound(bindings, Words::new(unit).uint()?).cloned().map(Some),
            };
            Ok(Self::Textures(words.map(attachment).collect::<Outcome<_>>()?))
        } else if words.eat("ms") {
            let (format, [width, height, samples]) = (textures::format(words)?, words.uints()?);
            Ok(Self::Surfaces(Framebuffer::new(&Surface::with_layers_and_samples(
                format,
                width,
                height,
                1,
                samples.max(1),
            )?)))
        } else if words.eat("winsys") {
            Ok(window.clone())
        } else {
            Err("expected `tex 2d`, `tex layered`, `ms` or `winsys`".into())
        }
    }

    pub fn framebuffer(&self) -> Outcome<Framebuffer> {
        let textures = match self {
            Self::Surfaces(framebuffer) => return Ok(framebuffer.clone()),
            Self::Textures(textures) => textures.iter(),
        };
        let colors =
            textures.map(|texture| texture.as_ref().map(|texture| Surface::from_texture(texture, 0)).transpose());
        Ok(Framebuffer { colors: colors.collect::<Result<_, _>>()?, ..Framebuffer::default() })
    }

    /// The first colour surface.
    pub fn color(&self) -> Outcome<Surface> {
        Ok(self.framebuffer()?.colors.into_iter().flatten().next().ok_or("the framebuffer has no colours")?)
    }

    /// Lets `action` write the pixels.
    pub fn change(&self, action: impl FnOnce(&Framebuffer) -> Outcome) -> Outcome {
        let framebuffer = self.framebuffer()?;
        action(&framebuffer)?;
        if let Self::Textures(textures) = self {
            let mut pairs = framebuffer.colors.iter().flatten().zip(textures.iter().flatten());
            pairs.try_for_each(|(surface, texture)| surface.copy_to(texture, 0))?;
        }
        Ok(())
    }

    /// Copies the colours of `source`, which has the same size, averaging any samples.
    pub fn blit(&self, source: &Surface) -> Outcome {
        self.change(|framebuffer| {
            for surface in framebuffer.colors.iter().flatten() {
                surface.resolve_from(source)?;
            }
            Ok(())
        })
    }
}
