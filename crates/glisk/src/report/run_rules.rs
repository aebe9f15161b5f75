//! The rules for what goes wrong while a shader runs.

glisk_syntax::rules! {
    /// One invocation ran for longer than `--timeout` allows, which is 10 seconds unless it is set. The message shows
    /// the loop that it was in. Look for a counter that never reaches its bound, or a condition that NaN keeps true.
    TIMEOUT = "timeout";

    /// The shader is valid, but past what glisk's engine can run, as when inlining its calls would give millions of
    /// operations. The message states the limit.
    CANNOT_RUN = "cannot-run";
}
