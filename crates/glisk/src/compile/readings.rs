//! Checks a shader in each way that it may be meant, and keeps the reading with the fewest errors.

use glisk_syntax::{Diagnostic, Target, rules};

use super::dialect::{self, Code, Dialect};
use super::{Checked, Compilation, Loaded, Settings, Shader, ShadertoyChannel, is_unit_test, shadertoy};

impl Compilation {
    /// `settings` are the user's own, without what glisk puts around unit tests.
    pub(super) fn check_as_likeliest(&mut self, loaded: &mut Loaded, settings: &Settings) -> Checked {
        if is_unit_test(&loaded.shader.path) {
            return self.check_unit_tests(loaded, settings);
        }
        let dialects = dialect::candidates(&loaded.code, settings, loaded.stage.is_some());
        let alone = self.check_as_best(loaded, &dialects);
        let is_tab = alone.dialect.shadertoy.is_some() && settings.shadertoy.is_none() && settings.preludes.is_empty();
        let Some(common) = (is_tab && alone.errors() > 0).then(|| common_tab(loaded.shader)).flatten() else {
            return alone;
        };
        let with_common = Loaded { preludes: vec![self.files.add(&common, &mut self.sources)], ..loaded.clone() };
        let checked = self.check_as_best(&with_common, &dialects);
        if checked.errors() >= alone.errors() {
            return alone;
        }
        *loaded = with_common;
        checked
    }

    fn check_as_best(&mut self, loaded: &Loaded, dialects: &[Dialect]) -> Checked {
        let mut best: Option<Checked> = None;
        for &dialect in dialects {
            let checked = self.check_with_any_channels(loaded, dialect);
            let checked = self.retry_as_vulkan(loaded, dialect, checked);
            let is_hopeless = |found: &Diagnostic| [&rules::TOO_COMPLEX, &rules::INCLUDE].contains(&found.rule);
            let done = checked.errors() == 0 || checked.diagnostics.iter().any(is_hopeless);
            best = best.filter(|best| best.errors() <= checked.errors()).or(Some(checked));
            if done {
                break;
            }
        }
        best.expect("every file has a dialect")
    }

    /// Tests that do not fit the newest version are read as the files that they include would be.
    fn check_unit_tests(&mut self, loaded: &mut Loaded, settings: &Settings) -> Checked {
        let known = self.sources.files().len();
        let newest = self.check_as_best(loaded, &[Dialect::of_unit_tests(&loaded.code, settings)]);
        if newest.errors() == 0 {
            return newest;
        }
        loaded.code = Code::new(&String::from_iter(self.sources.files()[known..].iter().map(|file| &*file.text)));
        let own = self.check_as_best(loaded, &dialect::candidates(&loaded.code, settings, false));
        std::cmp::min_by_key(newest, own, Checked::errors)
    }

    /// What makes a shader a Vulkan one may be in a file that it includes, or in another stage of its program.
    fn retry_as_vulkan(&mut self, loaded: &Loaded, dialect: Dialect, checked: Checked) -> Checked {
        let is_open = loaded.shader.settings.target.is_none() && dialect.target == Target::OpenGl;
        if checked.errors() == 0
            || !is_open
            || !self.sources.files().iter().any(|file| Code::new(&file.text).is_vulkan())
        {
            return checked;
        }
        let vulkan = self.check_as(loaded, Dialect { target: Target::Vulkan, ..dialect });
        if vulkan.errors() < checked.errors() { vulkan } else { checked }
    }

    /// A bare Shadertoy file does not say which channels are cube maps or volumes, so this finds the types that fit.
    fn check_with_any_channels(&mut self, loaded: &Loaded, mut dialect: Dialect) -> Checked {
        let mut best = self.check_as(loaded, dialect);
        for (index, name) in shadertoy::CHANNELS.into_iter().enumerate() {
            for channel in [ShadertoyChannel::Cube, ShadertoyChannel::Volume] {
                let Some(mut pass) = dialect.shadertoy.filter(|_| loaded.shader.settings.shadertoy.is_none()) else {
                    return best;
                };
                if best.errors() > 0 && best.module.is_some() && loaded.code.mentions(name) {
                    pass.channels[index] = channel;
                    let other = Dialect { shadertoy: Some(pass), ..dialect };
                    let checked = self.check_as(loaded, other);
                    if checked.errors() < best.errors() {
                        (best, dialect) = (checked, other);
                    }
                }
            }
        }
        best
    }
}

/// The Common tab that is saved beside another of Shadertoy's tabs.
fn common_tab(tab: &Shader) -> Option<Shader> {
    let paths = ["Common.glsl", "common.glsl"].map(|name| tab.path.with_file_name(name));
    paths.iter().filter(|_| !paths.contains(&tab.path)).find_map(|path| Shader::read(path).ok())
}
