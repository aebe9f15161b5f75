//! Random GLSL programs, for testing glisk.
//!
//! They are valid, they end and they have no races, but are otherwise reckless: loops diverge, functions return early,
//! indices run wild and arithmetic overflows. glisk defines all of that, so every way of running one must give the same
//! bits.

mod grammar;
mod resources;
mod shrink;
mod writer;

use std::ops::Range;

use grammar::{DIGEST, FRAGMENT_MAIN, PRELUDE};
use resources::{COMPUTE_DECLARATIONS, COMPUTE_MAIN, DECLARATIONS};
pub use shrink::shrink;
use writer::{Features, Return, Writer};

/// The seeds that a test tries: `GLISK_SEEDS=FIRST..END`, or else the `usual` ones.
pub fn seeds(usual: Range<u64>) -> Range<u64> {
    let Ok(text) = std::env::var("GLISK_SEEDS") else { return usual };
    let range = text.split_once("..").and_then(|(first, end)| Some(first.parse().ok()?..end.parse().ok()?));
    range.expect("GLISK_SEEDS is written like 100..200")
}

/// A fragment shader that reads `gl_FragCoord` and `uniform float u_time`, and writes `vec4 color`. The output is a
/// hash of its variables, exact in 8 bits a channel. With `quads`, it also uses derivatives and votes.
pub fn fragment_shader(seed: u64, quads: bool) -> String {
    let mut writer = Writer::new(seed, Features { discard: true, quads, resources: false });
    [PRELUDE, &writer.functions(Return::Void), DIGEST, FRAGMENT_MAIN].concat()
}

/// Like [`fragment_shader`], for up to 32 by 8 pixels, with six textures, an image, a uniform buffer and six storage
/// buffers. The buffers from binding 3 on, and the image, hold only integers, so NaN payloads never show in them.
pub fn fragment_shader_with_resources(seed: u64) -> String {
    let mut writer = Writer::new(seed, Features { discard: true, quads: true, resources: true });
    [PRELUDE, DECLARATIONS, &writer.functions(Return::Void), DIGEST, FRAGMENT_MAIN].concat()
}

/// A compute shader for up to three workgroups along x, with barriers, shared memory, the resources of
/// [`fragment_shader_with_resources`] and one more storage buffer. The hash goes to the buffer at binding 3.
pub fn compute_shader(seed: u64) -> String {
    let mut writer = Writer::new(seed, Features { discard: false, quads: false, resources: true });
    let size = format!("layout(local_size_x = {}) in;\n", writer.any(resources::GROUP_SIZES, 0));
    [PRELUDE, DECLARATIONS, &size, COMPUTE_DECLARATIONS, &writer.functions(Return::Never), DIGEST, COMPUTE_MAIN]
        .concat()
}
