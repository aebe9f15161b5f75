//! The kinds of diagnostic that checking and linking report.

glisk_syntax::rules! {
    /// A name is used that has not been declared.
    UNDECLARED = "undeclared";
}
