//! The intermediate form of glisk, its optimiser and the portable back end.
