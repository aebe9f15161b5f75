//! Times glisk and naga in one process, from text in memory to SPIR-V for Vulkan 1.0, on the shaders that both accept.
//!
//! Usage: `cargo run --release --manifest-path bench/naga/Cargo.toml -- PATH...`, with shaders or folders of them.
//! It prints one JSON object. Each time is the sum, over those shaders, of the fastest of several runs.

use std::error::Error;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use naga::valid::{Capabilities, ValidationFlags, Validator};

const ROUNDS: usize = 20;

type Compiler = fn(&Path, &str) -> Option<Vec<u32>>;

fn with_glisk(path: &Path, text: &str) -> Option<Vec<u32>> {
    let mut compiled = glisk::spirv::compile(&[glisk::Shader::new(path, text)], &Default::default()).ok()?;
    Some(compiled.modules.pop()?.words)
}

/// naga finds type errors only when it validates, so that is part of compiling.
fn with_naga(path: &Path, text: &str) -> Option<Vec<u32>> {
    let stage = match glisk::stage_of_path(path)? {
        glisk::Stage::Vertex => naga::ShaderStage::Vertex,
        glisk::Stage::Fragment => naga::ShaderStage::Fragment,
        glisk::Stage::Compute => naga::ShaderStage::Compute,
        _ => return None,
    };
    let module = naga::front::glsl::Frontend::default().parse(&stage.into(), text).ok()?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).ok()?;
    naga::back::spv::write_vec(&module, &info, &Default::default(), None).ok()
}

fn find_shaders(path: PathBuf, found: &mut Vec<(PathBuf, String)>) -> std::io::Result<()> {
    if path.is_dir() {
        return path.read_dir()?.try_for_each(|entry| find_shaders(entry?.path(), found));
    }
    if glisk::stage_of_path(&path).is_some() {
        let text = String::from_utf8_lossy(&std::fs::read(&path)?).into_owned();
        found.push((path, text));
    }
    Ok(())
}

/// Each round goes through all the shaders, so that none is timed straight after itself.
fn milliseconds(compile: Compiler, shaders: &[&(PathBuf, String)]) -> f64 {
    let mut fastest = vec![Duration::MAX; shaders.len()];
    for _ in 0..ROUNDS {
        for ((path, text), fastest) in shaders.iter().zip(&mut fastest) {
            let started = Instant::now();
            black_box(compile(path, text));
            *fastest = started.elapsed().min(*fastest);
        }
    }
    fastest.iter().sum::<Duration>().as_secs_f64() * 1e3
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut shaders = Vec::new();
    std::env::args_os().skip(1).try_for_each(|path| find_shaders(path.into(), &mut shaders))?;
    shaders.sort();
    let compilers: [Compiler; 2] = [with_glisk, with_naga];
    // naga panics on some shaders.
    std::panic::set_hook(Box::new(|_| {}));
    let accepts = |compile: Compiler, (path, text): &(PathBuf, String)| {
        std::panic::catch_unwind(|| compile(path, text)).is_ok_and(|words| words.is_some())
    };
    let [by_glisk, by_naga] = compilers.map(|compile| shaders.iter().filter(|it| accepts(compile, it)).count());
    let common: Vec<_> = shaders.iter().filter(|it| compilers.iter().all(|&compile| accepts(compile, it))).collect();
    if common.is_empty() {
        return Err(format!("of {} shaders, none is accepted by both", shaders.len()).into());
    }
    let [glisk_ms, naga_ms] = compilers.map(|compile| milliseconds(compile, &common));
    println!(
        "{{\"shaders\": {}, \"glisk_accepts\": {by_glisk}, \"naga_accepts\": {by_naga}, \"both_accept\": {}, \
         \"glisk_ms\": {glisk_ms:.3}, \"naga_ms\": {naga_ms:.3}, \"ratio\": {:.2}}}",
        shaders.len(),
        common.len(),
        naga_ms / glisk_ms
    );
    Ok(())
}
