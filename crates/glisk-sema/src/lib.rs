//! Type checking, linking, block layout and reflection for GLSL.
