//! Sources, diagnostics, the preprocessor and the parser of glisk.
