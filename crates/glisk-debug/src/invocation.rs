//! Naming one run of a shader.

use glisk_syntax::Stage;
use std::fmt;

/// One run of a shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Invocation {
    /// Its stage.
    pub stage: Stage,
    /// For a fragment: the pixel's x and y, and the primitive. For a vertex: `gl_VertexID` and `gl_InstanceID`. For
    /// compute: `gl_GlobalInvocationID`. Otherwise `gl_PrimitiveID`, and in a control shader `gl_InvocationID`.
    pub id: [u32; 3],
}

impl fmt::Display for Invocation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [x, y, z] = self.id;
        match self.stage {
            Stage::Fragment => write!(f, "pixel {x},{y}"),
            Stage::Vertex if y == 0 => write!(f, "vertex {x}"),
            Stage::Vertex => write!(f, "vertex {x} of instance {y}"),
            Stage::Compute => write!(f, "invocation {x},{y},{z}"),
            Stage::TessControl => write!(f, "vertex {y} of patch {x}"),
            _ => write!(f, "primitive {x}"),
        }
    }
}
