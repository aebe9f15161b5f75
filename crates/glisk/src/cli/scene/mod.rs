//! Builds the scene that `render` and `bench` draw, from shaders, a TOML file or a Shadertoy export.

mod gltf_file;
mod mesh_file;
mod plan;
mod play;
mod scene_file;
pub mod shadertoy;
mod textures;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use glisk::{Error, Format, Pass, Program, Result, Role, Sampler, Scene, Stage, Texture};

use super::inputs::{Project, SourceArgs, has_suffix, read_shader};
use super::output;
use super::texture::{Pattern, split_sampler};
use super::values::{ValueArgs, parse_finite, parse_named, parse_values, samplers};
use plan::PassPlan;
pub use plan::Source;
pub use play::{Changes, DrawingArgs, Player};

// What to draw. A doc comment would replace each command's summary in its help.
#[derive(clap::Args)]
pub struct SceneArgs {
    /// The shaders of one program, a scene in TOML, or a Shadertoy export in JSON; - is standard input
    #[arg(required = true)]
    pub files: Vec<PathBuf>,
    /// The picture's width and height
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    pub size: [u32; 2],
    /// The time of the first frame, in seconds
    #[arg(long, value_name = "T", default_value = "0", value_parser = parse_finite, allow_negative_numbers = true)]
    pub time: f64,
    #[command(flatten)]
    pub values: ValueArgs,
    /// What samplers with no texture read, such as those for a Shadertoy export's pictures, videos and sound
    #[arg(long, value_name = "PATTERN")]
    missing_textures: Option<Pattern>,
    /// What the vertex shader draws: an OBJ or glTF file, or cube, sphere or plane
    #[arg(long, value_name = "PATH")]
    mesh: Option<PathBuf>,
    /// Gives a uniform or an attribute a role that its name does not tell, as in xform=mvp
    #[arg(long, value_name = "NAME=ROLE", value_parser = |text: &str| parse_named(text, str::parse::<Role>))]
    bind: Vec<(String, Role)>,
    /// Where the camera is [default: where it sees the whole mesh]
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true)]
    eye: Option<[f32; 3]>,
    /// What the camera looks at [default: the mesh's centre]
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true)]
    look_at: Option<[f32; 3]>,
    /// The colour where nothing is drawn [default: black]
    #[arg(long, value_name = "R,G,B[,A]", value_parser = parse_color)]
    background: Option<[f64; 4]>,
    /// What the paths of textures and meshes are relative to.
    #[arg(skip)]
    folder: PathBuf,
}

pub fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let side = |side: &str| side.parse().ok().filter(|side| (1..=Texture::MAX_SIZE).contains(side));
    let size = text.split_once(['x', 'X']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| format!("a size is written like 1280x720, with each side from 1 to {}", Texture::MAX_SIZE))
}

fn parse_point(text: &str) -> Result<[f32; 3], String> {
    let point: [f64; 3] = parse_values(text)?.try_into().map_err(|_| "a point is three numbers")?;
    Ok(point.map(|value| value as f32))
}

fn parse_color(text: &str) -> Result<[f64; 4], String> {
    match parse_values(text)?[..] {
        [red, green, blue] => Ok([red, green, blue, 1.0]),
        [red, green, blue, alpha] => Ok([red, green, blue, alpha]),
        _ => Err("a colour is three or four numbers from 0 to 1".into()),
    }
}

/// A scene that is ready to draw.
pub struct Loaded {
    pub scene: Scene,
    /// The size of the last pass.
    pub size: [u32; 2],
    /// How long checking and linking took.
    pub link_time: Duration,
    /// The pictures that it reads.
    pub textures: Vec<PathBuf>,
}

impl SceneArgs {
    /// Takes its paths to be relative to `folder`.
    pub fn move_to(&mut self, folder: &Path) {
        self.files.iter_mut().for_each(|path| *path = folder.join(&path));
        self.folder = folder.into();
    }

    pub fn pass_count(&self) -> Result<usize> {
        Ok(self.pass_sizes()?.len())
    }

    pub fn pass_sizes(&self) -> Result<Vec<[u32; 2]>> {
        let is_scene = matches!(&self.files[..], [path] if has_suffix(path, "toml") || has_suffix(path, "json"));
        let size = |plan: &PassPlan| plan.size.unwrap_or(self.size);
        Ok(if is_scene { self.plans()?.iter().map(size).collect() } else { vec![self.size] })
    }

    /// Builds the scene, whose picture has the given format.
    pub fn load(&self, source: &SourceArgs, format: Format, changes: Changes) -> Result<Loaded> {
        let mut plans = self.plans()?;
        let mut project = Project::new(source)?;
        for plan in &mut plans {
            plan.shaders = project.configure(&plan.shaders)?;
            (changes.shaders)(&mut plan.shaders)?;
        }
        let started = Instant::now();
        let mut programs: Vec<Program> =
            plans.iter().map(|plan| Program::link(&plan.shaders)).collect::<Result<_>>()?;
        let link_time = started.elapsed();
        let warnings: Vec<_> = programs.iter().map(|program| program.warnings().clone()).collect();
        changes.warnings.inspect(|&format| output::print_messages(&output::distinct(&warnings), format));
        programs.iter_mut().enumerate().for_each(|(pass, program)| (changes.program)(pass, program));
        self.apply_names(&mut plans, &programs)?;
        self.apply_view(&mut plans, &programs)?;
        let last = plans.len() - 1;
        if [Stage::Fragment, Stage::Compute].iter().all(|&stage| programs[last].interface().stage(stage).is_none()) {
            return Err(Error::Invalid("a picture needs a fragment shader".into()));
        }
        plans[last].format.get_or_insert(format);
        plans[last].background.get_or_insert([0.0, 0.0, 0.0, 1.0]);
        let sources = plans.iter().flat_map(|plan| plan.textures.values());
        let textures =
            sources.filter_map(|(it, _)| if let Source::File(path, _) = it { Some(path.clone()) } else { None });
        let textures = textures.collect();
        let passes = plans.into_iter().zip(programs).map(|(plan, program)| self.pass(plan, program));
        let passes: Vec<Pass> = passes.collect::<Result<_>>()?;
        Ok(Loaded { size: passes[last].size, scene: Scene::new(passes)?, link_time, textures })
    }

    fn plans(&self) -> Result<Vec<PassPlan>> {
        let plans = match &self.files[..] {
            [path] if has_suffix(path, "toml") => scene_file::read(path)?,
            [path] if has_suffix(path, "json") => shadertoy::read(path)?,
            paths => {
                let shaders = paths.iter().map(|path| read_shader(path)).collect::<Result<_>>()?;
                vec![PassPlan { shaders: shadertoy::join_tabs(shaders), ..PassPlan::default() }]
            }
        };
        if plans.is_empty() { Err(Error::file(&self.files[0], "it has no pass")) } else { Ok(plans) }
    }

    /// Lays `--set`, `--bind` and `--texture` over the plans. A name applies to every pass that has it.
    fn apply_names(&self, plans: &mut [PassPlan], programs: &[Program]) -> Result<()> {
        let uniforms = |program: &Program| program.uniforms().into_iter().map(|(name, _)| name);
        for set @ (name, _) in &self.values.set {
            let chosen =
                passes_with(programs, |program| program.find(name).is_some() || program.attribute(name).is_some());
            let known = programs.iter().flat_map(|program| program.names_like(name));
            let chosen = chosen.ok_or_else(|| Error::unknown("uniform", name, known))?;
            chosen.into_iter().for_each(|index| plans[index].uniforms.push(set.clone()));
        }
        for bind @ (name, role) in &self.bind {
            let known = |program: &Program| -> Vec<String> {
                let attributes = program.interface().attributes.iter().map(|port| port.name.clone());
                if role.is_attribute() { attributes.collect() } else { uniforms(program).collect() }
            };
            let what = if role.is_attribute() { "attribute" } else { "uniform" };
            let chosen = passes_with(programs, |program| known(program).contains(name));
            let chosen = chosen.ok_or_else(|| Error::unknown(what, name, programs.iter().flat_map(known)))?;
            chosen.into_iter().for_each(|index| plans[index].roles.push(bind.clone()));
        }
        for (name, text) in &self.values.texture {
            let chosen = passes_with(programs, |program| samplers(program).any(|sampler| sampler.name == *name));
            let known = programs.iter().flat_map(samplers).map(|sampler| &sampler.name);
            let mut chosen = chosen.ok_or_else(|| Error::unknown("sampler", name, known))?;
            // Shadertoy uses the same four names in every pass, so what passes draw stays connected.
            chosen.retain(|&index| !matches!(plans[index].textures.get(name), Some((Source::Pass { .. }, _))));
            if chosen.is_empty() {
                return Err(Error::Invalid(format!("`{name}` reads a pass, which --texture does not replace")));
            }
            for index in chosen {
                let own = plans[index].textures.get(name).map_or_else(Sampler::default, |&(_, own)| own);
                let source = Source::parse(text, &[], &self.folder).0;
                plans[index].textures.insert(name.clone(), (source, split_sampler(text, own).1));
            }
        }
        Ok(())
    }

    /// Gives `--mesh` to every pass with a vertex shader, and the camera and the background to the last pass.
    fn apply_view(&self, plans: &mut [PassPlan], programs: &[Program]) -> Result<()> {
        let mesh = self.mesh.as_ref().map(|name| mesh_file::read(name, &self.folder)).transpose()?;
        let single = plans.len() == 1;
        if let Some(mesh) = mesh {
            let takes_it = |program: &Program| single || program.interface().stage(Stage::Vertex).is_some();
            let takers = passes_with(programs, takes_it).unwrap_or_default();
            let copies = std::iter::repeat_n(mesh, takers.len());
            takers.into_iter().zip(copies).for_each(|(index, mesh)| plans[index].mesh = Some(mesh));
        }
        if let Some(last) = plans.last_mut() {
            last.camera.eye = self.eye.or(last.camera.eye);
            last.camera.target = self.look_at.or(last.camera.target);
            last.background = self.background.or(last.background);
        }
        Ok(())
    }

    fn pass(&self, plan: PassPlan, program: Program) -> Result<Pass> {
        if program.interface().stage(Stage::Compute).is_some() {
            return Err(Error::Invalid("a compute shader draws no picture; use `glisk run`".into()));
        }
        let has_vertices = program.interface().stage(Stage::Vertex).is_some();
        let mut pass = Pass {
            format: plan.format.unwrap_or(Format::Rgba32F),
            background: plan.background.or(has_vertices.then_some([0.0; 4])),
            mesh: plan.mesh,
            camera: plan.camera,
            cube: plan.cube,
            roles: plan.roles.into_iter().map(|(name, role)| (name, Some(role))).collect(),
            ..Pass::new(program, plan.size.unwrap_or(self.size))
        };
        for (name, values) in &plan.uniforms {
            pass.set(name, values)?;
        }
        textures::bind(&mut pass, &plan.textures, self.missing_textures)?;
        Ok(pass)
    }
}

/// The indices of the programs that pass a test, if any does.
fn passes_with(programs: &[Program], test: impl Fn(&Program) -> bool) -> Option<Vec<usize>> {
    let indices: Vec<usize> = (0..programs.len()).filter(|&index| test(&programs[index])).collect();
    (!indices.is_empty()).then_some(indices)
}
