//! GLSL without a GPU: check, link, run, test and debug shaders.
