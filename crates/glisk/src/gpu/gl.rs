//! A headless OpenGL context through EGL, and the functions of it that are used. Nothing is linked at build time.

use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr::{null, null_mut};

use libloading::Library;

pub const RENDERER: u32 = 0x1F01;
pub const FLOAT: u32 = 0x1406;
pub const UNSIGNED_INT: u32 = 0x1405;
pub const POINTS: u32 = 0x0000;
pub const TRIANGLES: u32 = 0x0004;
pub const PATCHES: u32 = 0x000E;
pub const PATCH_VERTICES: u32 = 0x8E72;
pub const CW: u32 = 0x0900;
pub const CCW: u32 = 0x0901;
pub const DEPTH_TEST: u32 = 0x0B71;
pub const PROGRAM_POINT_SIZE: u32 = 0x8642;
pub const TEXTURE_CUBE_MAP_SEAMLESS: u32 = 0x884F;
pub const DEPTH_BUFFER_BIT: u32 = 0x0100;
pub const VERTEX_SHADER: u32 = 0x8B31;
pub const TESS_CONTROL_SHADER: u32 = 0x8E88;
pub const TESS_EVALUATION_SHADER: u32 = 0x8E87;
pub const GEOMETRY_SHADER: u32 = 0x8DD9;
pub const FRAGMENT_SHADER: u32 = 0x8B30;
pub const SHADER_BINARY_FORMAT_SPIR_V: u32 = 0x9551;
pub const LINK_STATUS: u32 = 0x8B82;
pub const TEXTURE_2D: u32 = 0x0DE1;
pub const TEXTURE_3D: u32 = 0x806F;
pub const TEXTURE_CUBE_MAP: u32 = 0x8513;
pub const TEXTURE_2D_ARRAY: u32 = 0x8C1A;
pub const RGBA: u32 = 0x1908;
pub const DEPTH_COMPONENT: u32 = 0x1902;
pub const RGBA8: u32 = 0x8058;
pub const RGBA16F: u32 = 0x881A;
pub const RGBA32F: u32 = 0x8814;
pub const DEPTH_COMPONENT32F: u32 = 0x8CAC;
pub const TEXTURE_MAG_FILTER: u32 = 0x2800;
pub const TEXTURE_MIN_FILTER: u32 = 0x2801;
pub const TEXTURE_WRAP_S: u32 = 0x2802;
pub const TEXTURE_WRAP_T: u32 = 0x2803;
pub const TEXTURE_WRAP_R: u32 = 0x8072;
pub const TEXTURE_COMPARE_MODE: u32 = 0x884C;
pub const COMPARE_REF_TO_TEXTURE: u32 = 0x884E;
pub const NEAREST: u32 = 0x2600;
pub const NEAREST_MIPMAP_NEAREST: u32 = 0x2700;
pub const REPEAT: u32 = 0x2901;
pub const MIRRORED_REPEAT: u32 = 0x8370;
pub const CLAMP_TO_EDGE: u32 = 0x812F;
pub const CLAMP_TO_BORDER: u32 = 0x812D;
pub const MIRROR_CLAMP_TO_EDGE: u32 = 0x8743;
pub const ARRAY_BUFFER: u32 = 0x8892;
pub const ELEMENT_ARRAY_BUFFER: u32 = 0x8893;
pub const UNIFORM_BUFFER: u32 = 0x8A11;
pub const SHADER_STORAGE_BUFFER: u32 = 0x90D2;
pub const STATIC_DRAW: u32 = 0x88E4;
pub const FRAMEBUFFER: u32 = 0x8D40;
pub const COLOR_ATTACHMENT0: u32 = 0x8CE0;
pub const DEPTH_ATTACHMENT: u32 = 0x8D00;

type Handle = *mut c_void;
type Lookup = unsafe extern "system" fn(*const c_char) -> Handle;

/// Declares a struct of function pointers, whose C names are a prefix and then the fields' names.
macro_rules! functions {
    ($table:ident $prefix:literal: $($name:ident($($parameter:ty),*) $(-> $result:ty)?;)*) => {
        #[expect(non_snake_case, reason = "these are the API's names")]
        pub struct $table {
            $(pub $name: unsafe extern "system" fn($($parameter),*) $(-> $result)?,)*
            lookup: Lookup,
        }

        impl $table {
            fn load(lookup: Lookup) -> Result<Self, String> {
                // SAFETY: each signature is the one that the API gives the function of that name.
                Ok(Self { $($name: unsafe { find(lookup, concat!($prefix, stringify!($name)))? },)* lookup })
            }
        }
    };
}

functions! { Egl "egl":
    GetPlatformDisplayEXT(u32, Handle, *const i32) -> Handle;
    Initialize(Handle, *mut i32, *mut i32) -> u32;
    BindAPI(u32) -> u32;
    CreateContext(Handle, Handle, Handle, *const i32) -> Handle;
    DestroyContext(Handle, Handle) -> u32;
    MakeCurrent(Handle, Handle, Handle, Handle) -> u32;
    QueryString(Handle, i32) -> *const c_char;
}

functions! { Gl "gl":
    GetString(u32) -> *const c_char;
    GetError() -> u32;
    Finish();
    Enable(u32);
    Disable(u32);
    Viewport(i32, i32, u32, u32);
    FrontFace(u32);
    Clear(u32);
    CreateProgram() -> u32;
    CreateShader(u32) -> u32;
    ShaderBinary(i32, *const u32, u32, *const u32, i32);
    SpecializeShaderARB(u32, *const c_char, u32, *const u32, *const u32);
    AttachShader(u32, u32);
    LinkProgram(u32);
    GetProgramiv(u32, u32, *mut i32);
    GetProgramInfoLog(u32, i32, *mut i32, *mut u8);
    UseProgram(u32);
    CreateTextures(u32, i32, *mut u32);
    DeleteTextures(i32, *const u32);
    TextureStorage2D(u32, u32, u32, u32, u32);
    TextureStorage3D(u32, u32, u32, u32, u32, u32);
    TextureSubImage2D(u32, u32, i32, i32, u32, u32, u32, u32, *const f32);
    TextureSubImage3D(u32, u32, i32, i32, i32, u32, u32, u32, u32, u32, *const f32);
    TextureParameteri(u32, u32, u32);
    GetTextureImage(u32, u32, u32, u32, i32, *mut f32);
    BindTextureUnit(u32, u32);
    CreateBuffers(i32, *mut u32);
    DeleteBuffers(i32, *const u32);
    NamedBufferData(u32, isize, *const u8, u32);
    BindBuffer(u32, u32);
    BindBufferBase(u32, u32, u32);
    CreateFramebuffers(i32, *mut u32);
    BindFramebuffer(u32, u32);
    FramebufferTexture(u32, u32, u32, i32);
    CreateVertexArrays(i32, *mut u32);
    DeleteVertexArrays(i32, *const u32);
    BindVertexArray(u32);
    EnableVertexAttribArray(u32);
    VertexAttribPointer(u32, i32, u32, u8, u32, usize);
    PatchParameteri(u32, u32);
    DrawElements(u32, i32, u32, usize);
}

/// # Safety
/// `F` must be a pointer to a function with the signature of the one that has this name.
unsafe fn find<F>(lookup: Lookup, name: &str) -> Result<F, String> {
    let text = CString::new(name).map_err(|error| error.to_string())?;
    // SAFETY: the name ends in a zero, and the caller vouches for the type.
    unsafe {
        let address = lookup(text.as_ptr());
        if address.is_null() {
            Err(format!("the driver has no `{name}`"))
        } else {
            Ok(std::mem::transmute_copy(&address))
        }
    }
}

impl Egl {
    /// Whether a display, or with null the library itself, has an extension. Finding its functions does not show that.
    fn has(&self, display: Handle, extension: &str) -> bool {
        const EXTENSIONS: i32 = 0x3055;
        // SAFETY: EGL checks the handle, and gives either null or a string.
        let names = unsafe {
            let names = (self.QueryString)(display, EXTENSIONS);
            (!names.is_null()).then(|| CStr::from_ptr(names).to_string_lossy())
        };
        names.is_some_and(|names| names.split(' ').any(|name| name == extension))
    }

    /// Each device of the system and then Mesa's display with no window system, as a platform and its argument.
    fn displays(&self) -> Vec<(u32, Handle)> {
        const PLATFORM_DEVICE: u32 = 0x313F;
        const PLATFORM_SURFACELESS: u32 = 0x31DD;
        let (mut devices, mut count) = ([null_mut(); 16], 0);
        if self.has(null_mut(), "EGL_EXT_platform_device") {
            type Query = unsafe extern "system" fn(i32, *mut Handle, *mut i32) -> u32;
            // SAFETY: this is the function's signature, and it is told the size of the array.
            unsafe {
                if let Ok(query) = find::<Query>(self.lookup, "eglQueryDevicesEXT") {
                    query(devices.len() as i32, devices.as_mut_ptr(), &mut count);
                }
            }
        }
        let devices = devices.into_iter().take(count as usize).map(|device| (PLATFORM_DEVICE, device));
        let has_mesa = self.has(null_mut(), "EGL_MESA_platform_surfaceless");
        devices.chain(has_mesa.then_some((PLATFORM_SURFACELESS, null_mut()))).collect()
    }

    /// Gives the display and a new context on it.
    fn create_context(&self, (platform, argument): (u32, Handle)) -> Option<(Handle, Handle)> {
        const OPENGL_API: u32 = 0x30A2;
        // Major version 4, minor version 5, the core profile, robust access, and the end of the list. A driver that
        // runs in this process could otherwise follow a shader's wild index into our memory.
        const ATTRIBUTES: [i32; 9] = [0x3098, 4, 0x30FB, 5, 0x30FD, 1, 0x31B2, 1, 0x3038];
        // SAFETY: EGL gave the argument, and checks every handle itself.
        unsafe {
            let display = (self.GetPlatformDisplayEXT)(platform, argument, null());
            if (self.Initialize)(display, null_mut(), null_mut()) == 0 || (self.BindAPI)(OPENGL_API) == 0 {
                return None;
            }
            let context = (self.CreateContext)(display, null_mut(), null_mut(), ATTRIBUTES.as_ptr());
            (!context.is_null()).then_some((display, context))
        }
    }
}

/// A context, which is destroyed with this.
pub struct Context {
    egl: Egl,
    display: Handle,
    handle: Handle,
}

impl Context {
    /// Makes one on the first device that has OpenGL 4.5.
    pub fn new() -> Result<Context, String> {
        let name = if cfg!(target_os = "linux") { "libEGL.so.1".into() } else { libloading::library_filename("EGL") };
        // SAFETY: the system's EGL is sound to load, this is its function's signature, and it is never unloaded.
        let lookup = unsafe {
            let library = Library::new(&name).map_err(|_| format!("{} cannot be loaded", name.display()))?;
            *Box::leak(Box::new(library)).get::<Lookup>(c"eglGetProcAddress").map_err(|error| error.to_string())?
        };
        let egl = Egl::load(lookup)?;
        let created = egl.displays().into_iter().find_map(|display| egl.create_context(display));
        let (display, handle) = created.ok_or("no device has OpenGL 4.5")?;
        Ok(Context { egl, display, handle })
    }

    /// Sends this thread's OpenGL calls here. In another context, names and offsets would mean something else.
    pub fn make_current(&self) -> Result<(), String> {
        // SAFETY: EGL gave these handles, and the context lives as long as `self`.
        let is_current = unsafe { (self.egl.MakeCurrent)(self.display, null_mut(), null_mut(), self.handle) != 0 };
        is_current.ok_or_else(|| "its context cannot be made current".into())
    }

    pub fn functions(&self) -> Result<Gl, String> {
        self.make_current()?;
        Gl::load(self.egl.lookup)
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: EGL gave these handles, and waits until the context is no longer current.
        unsafe { (self.egl.DestroyContext)(self.display, self.handle) };
    }
}

impl Gl {
    /// A function that has many variants, such as `glUniform3fv`.
    ///
    /// # Safety
    /// As for [`find`].
    pub unsafe fn named<F>(&self, name: &str) -> Result<F, String> {
        // SAFETY: the caller vouches for the type.
        unsafe { find(self.lookup, name) }
    }
}
