//! What comes before a file of unit tests, so that it can be checked like any other.

use std::borrow::Cow;
use std::path::Path;

use super::Shader;
use glisk_lint::Level;

/// Until a test is chosen, it does nothing. A `main` that the file includes has been renamed.
const MAIN: &str = "#undef main\nvoid main() {\n#ifdef GLISK_TEST\nGLISK_TEST();\n#endif\n}\n";

/// Keeps the `main` of the code under test out of the way.
pub(super) const RENAME_MAIN: &str = "#define main glisk_tested_main\n";

/// Whether the file holds unit tests, and so can call `expect`, `expect_eq` and `expect_near`.
pub fn is_unit_test(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().ends_with(".test.glsl"))
}

pub(super) fn with_expectations(shader: &Shader) -> Cow<'_, Shader> {
    if !is_unit_test(&shader.path) {
        return Cow::Borrowed(shader);
    }
    let mut shader = shader.clone();
    let settings = &mut shader.settings;
    settings.version_anywhere = true;
    // The outputs of a shader under test are not the test's to write.
    settings.levels.set("unwritten-output", Level::Allow);
    settings.preludes.insert(0, Shader::new("<expect>", [include_str!("expect.glsl"), RENAME_MAIN].concat()));
    settings.epilogues.push(Shader::new("<test>", MAIN));
    Cow::Owned(shader)
}
