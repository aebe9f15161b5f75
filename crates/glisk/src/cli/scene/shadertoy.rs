//! Shadertoy's JSON exports.

use std::path::Path;

use glisk::{Error, Format, Result, Sampler, Shader, ShadertoyChannel, ShadertoyOutput, ShadertoyPass, Stage};
use serde::Deserialize;
use serde_json::Value;

use super::plan::{PassPlan, Source};
use crate::cli::inputs::read_text;
use crate::cli::output::Failure;
use crate::cli::texture::{Pattern, split_sampler};

#[derive(Deserialize)]
struct RenderPass {
    code: String,
    #[serde(default)]
    name: String,
    #[serde(rename = "type", default)]
    kind: String,
    #[serde(default)]
    inputs: Vec<Port>,
    #[serde(default)]
    outputs: Vec<Port>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Port {
    /// A string on the site, and a number in its API.
    id: Value,
    channel: usize,
    #[serde(rename = "type", alias = "ctype")]
    kind: String,
    #[serde(alias = "src")]
    filepath: String,
    sampler: Value,
}

/// The passes that draw, in the order in which Shadertoy runs them.
pub fn read(path: &Path) -> Result<Vec<PassPlan>> {
    let all = render_passes(&read_text(path)?).map_err(|error| Error::file(path, error))?;
    let of_kind = |kinds: &'static [&str]| all.iter().filter(move |pass| kinds.contains(&&*pass.kind));
    let image = of_kind(&["image", ""]).next().ok_or_else(|| Error::file(path, "it has no image pass"))?;
    let drawn: Vec<&RenderPass> = of_kind(&["buffer"]).chain(of_kind(&["cubemap"])).chain([image]).collect();
    let common: Vec<Shader> = of_kind(&["common"]).map(|pass| pass.shader(path)).collect();
    Ok(drawn.iter().map(|pass| pass.plan(path, &drawn, &common)).collect())
}

/// The site saves a shader bare or in a list, and its API wraps it in `Shader`.
fn render_passes(text: &str) -> Result<Vec<RenderPass>, Failure> {
    let json: Value = serde_json::from_str(text)?;
    let count = |list: &Vec<Value>| list.iter().filter(|it| it.get("renderpass").is_some()).count();
    if let Some(many @ 2..) = json.as_array().or(json["shaders"].as_array()).map(count) {
        return Err(format!("it holds {many} shaders; glisk takes one at a time").into());
    }
    let shader =
        [&json, &json["Shader"], &json[0], &json["shaders"][0]].into_iter().find_map(|it| it.get("renderpass"));
    Ok(Vec::deserialize(shader.ok_or("it is not a Shadertoy export, which has a `renderpass`")?)?)
}

impl RenderPass {
    fn shader(&self, path: &Path) -> Shader {
        let name = [&*self.name, &self.kind, "image"].into_iter().find(|name| !name.is_empty()).unwrap_or_default();
        Shader::new(format!("{}#{}", path.display(), name.replace(['/', '\\'], " ")), &self.code).stage(Stage::Fragment)
    }

    fn plan(&self, path: &Path, drawn: &[&RenderPass], common: &[Shader]) -> PassPlan {
        let (output, mut plan) = match &*self.kind {
            "buffer" => (ShadertoyOutput::Buffer, PassPlan::default()),
            "cubemap" => {
                let (size, format) = (Some([1024; 2]), Some(Format::Rgba16F));
                (ShadertoyOutput::Cube, PassPlan { size, format, cube: true, ..PassPlan::default() })
            }
            _ => (ShadertoyOutput::Image, PassPlan::default()),
        };
        let mut channels = [ShadertoyChannel::Flat; 4];
        for (index, channel) in channels.iter_mut().enumerate() {
            let input = self.inputs.iter().find(|input| input.channel == index);
            *channel = match input.map(|input| &*input.kind) {
                Some("cubemap") => ShadertoyChannel::Cube,
                Some("volume") => ShadertoyChannel::Volume,
                _ => ShadertoyChannel::Flat,
            };
            let unbound = (Source::Pattern(Pattern::Black), Sampler::default());
            plan.textures.insert(format!("iChannel{index}"), input.map_or(unbound, |input| input.source(drawn)));
        }
        let mut shader = self.shader(path);
        shader.settings.shadertoy = Some(ShadertoyPass { output, channels });
        shader.settings.preludes = common.into();
        PassPlan { shaders: vec![shader], ..plan }
    }
}

impl Port {
    fn source(&self, drawn: &[&RenderPass]) -> (Source, Sampler) {
        let writes_it = |pass: &&RenderPass| pass.kind == self.kind && pass.outputs.iter().any(|it| it.id == self.id);
        let source = match drawn.iter().position(writes_it) {
            Some(index) => Source::Pass { index, depth: false },
            // No key is ever down, and a buffer that no pass writes stays empty.
            None if matches!(&*self.kind, "keyboard" | "buffer") => Source::Pattern(Pattern::Black),
            None => Source::Missing(format!("{} {}", self.kind, self.filepath).escape_debug().to_string()),
        };
        // Shadertoy's words for filters and wrap modes are also ours.
        let [filter, wrap] = ["filter", "wrap"].map(|key| self.sampler[key].as_str().unwrap_or("linear"));
        (source, split_sampler(&format!(":{filter}:{wrap}"), Sampler::default()).1)
    }
}

/// A Common tab that is named along with another tab is the start of that one, and no shader of its own.
pub fn join_tabs(shaders: Vec<Shader>) -> Vec<Shader> {
    let is_common = |shader: &Shader| shader.path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("common"));
    let is_tab = |shader: &Shader| memchr::memmem::find(&shader.bytes, b"mainImage").is_some();
    match &shaders[..] {
        [common, tab] | [tab, common] if is_common(common) && is_tab(tab) => {
            let mut tab = tab.clone();
            tab.settings.preludes.push(common.clone());
            vec![tab]
        }
        _ => shaders,
    }
}
