//! The uniforms and attributes that a scene fills in, and the names that they usually have.

use std::str::FromStr;

macro_rules! roles {
    ($($(#[$doc:meta])* $role:ident = $name:literal $(| $alias:literal)*,)*) => {
        /// What a scene gives a uniform or an attribute.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Role {
            $($(#[$doc])* $role),*
        }

        /// Each role with its own name, and then its other spellings.
        const ROLES: &[(Role, &[&str])] = &[$((Role::$role, &[$name $(, $alias)*])),*];
    };
}

roles! {
    /// The vertex's position.
    Position = "position" | "pos" | "vertex" | "vertexposition" | "vertexcoord" | "coord",
    /// The vertex's normal.
    Normal = "normal" | "norm" | "vertexnormal",
    /// The vertex's texture coordinates.
    Uv = "uv" | "uv0" | "tex" | "texcoord" | "texcoords" | "texcoord0" | "multitexcoord0" | "texturecoord" | "vertexuv",
    /// The direction in which the vertex's `u` grows.
    Tangent = "tangent",
    /// The direction in which the vertex's `v` grows.
    Bitangent = "bitangent" | "binormal",
    /// The vertex's colour, which is white unless the mesh has colours.
    Color = "color" | "colour" | "color0" | "vertexcolor",
    /// The target's width and height in pixels, and 1.
    Resolution = "resolution" | "screensize" | "viewportsize",
    /// Seconds.
    Time = "time" | "globaltime",
    /// Seconds since the frame before.
    TimeDelta = "time-delta" | "delta" | "deltatime",
    /// Frames a second.
    FrameRate = "frame-rate",
    /// The frame's number, from 0.
    Frame = "frame" | "framecount" | "frameindex",
    /// A fixed year, month and day, and the time as the seconds of that day.
    Date = "date",
    /// 44100.
    SampleRate = "sample-rate",
    /// From the mesh to the world, which are the same.
    Model = "model" | "world" | "mmatrix",
    /// From the world to the camera.
    View = "view" | "vmatrix",
    /// From the camera to clip space.
    Projection = "projection" | "proj" | "pmatrix",
    /// From the mesh to the camera.
    ModelView = "model-view" | "mv",
    /// From the world to clip space.
    ViewProjection = "view-projection" | "viewproj" | "vp" | "projectionview",
    /// From the mesh to clip space.
    ModelViewProjection = "mvp" | "modelviewprojection" | "modelviewproj" | "worldviewprojection" | "transform" | "matrix",
    /// From the mesh's normals to the camera's.
    NormalMatrix = "normal-matrix" | "nmatrix",
    /// The camera's position in the world.
    Eye = "eye" | "camera" | "cameraposition" | "camerapos" | "campos" | "viewpos" | "viewposition" | "eyepos",
}

impl Role {
    /// Whether it is for an attribute rather than a uniform.
    pub fn is_attribute(self) -> bool {
        self as u8 <= Role::Color as u8
    }

    /// The role that a name suggests. Letter case, underscores, a usual prefix and a final `matrix` do not count, so
    /// `u_modelMatrix` and `Model` are the same.
    pub(super) fn of_name(name: &str, attribute: bool) -> Option<Role> {
        let name = name.rsplit('.').next()?.to_lowercase().replace('_', "");
        let prefixes: &[&str] = if attribute { &["", "a", "in", "i", "v", "gl"] } else { &["", "u", "i", "gl"] };
        let bare = prefixes.iter().filter_map(|prefix| name.strip_prefix(prefix));
        let mut spellings =
            bare.flat_map(|bare| [Some(bare), bare.strip_suffix("matrix"), bare.strip_suffix("mat")]).flatten();
        spellings.find_map(|spelling| {
            let matches = |known: &&str| known.bytes().filter(|&byte| byte != b'-').eq(spelling.bytes());
            let found =
                ROLES.iter().find(|(role, names)| role.is_attribute() == attribute && names.iter().any(matches));
            found.map(|&(role, _)| role)
        })
    }

    /// The names of the roles for attributes or for uniforms.
    pub fn list(attribute: bool) -> String {
        let names = ROLES.iter().filter(|(role, _)| role.is_attribute() == attribute).map(|(_, names)| names[0]);
        names.collect::<Vec<_>>().join(", ")
    }
}

impl FromStr for Role {
    type Err = String;

    fn from_str(text: &str) -> Result<Role, String> {
        let role = ROLES.iter().find(|(_, names)| names[0] == text).map(|&(role, _)| role);
        role.ok_or_else(|| format!("`{text}` is not one of {}, {}", Role::list(true), Role::list(false)))
    }
}
