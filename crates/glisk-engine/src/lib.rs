//! Textures, buffers, draws and dispatches on the CPU.
