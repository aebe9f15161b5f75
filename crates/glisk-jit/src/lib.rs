//! AVX-512 and AVX2 code generation for glisk.
