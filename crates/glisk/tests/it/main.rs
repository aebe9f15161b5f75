//! The binary and the library, as users call them.
