//! Primitive operations, and the formula of every GLSL built-in.
