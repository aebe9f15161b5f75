//! Generated shaders give the same picture on every back end, with any number of threads, and under probes.

use std::sync::Arc;

use glisk::debug::{Invocation, Scope, Tracer};
use glisk::{Backend, Clock, Device, DeviceOptions, Pass, Program, Scene, Shader, Stage};

#[test]
fn probes_change_no_result() {
    let mut device = Device::new(DeviceOptions::default()).unwrap();
    for seed in 2000..2012 {
        let text = glisk_generate::fragment_shader(seed, true);
        let plain = Program::link(&[Shader::new("generated.frag", &*text)]).unwrap();
        let (mut sanitized, mut traced) = (plain.clone(), plain.clone());
        sanitized.sanitize([0; 2]);
        traced
            .set_probe(Arc::new(Tracer::new(Invocation { stage: Stage::Fragment, id: [7, 3, 0] }, Scope::Everything)));
        let pictures = [plain, sanitized, traced].map(|program| {
            let mut scene = Scene::new(vec![Pass::new(program, [21, 9])]).unwrap();
            scene.render(&mut device, Clock::at(1.5)).unwrap().read_rgba8()
        });
        assert!(pictures.iter().all(|picture| *picture == pictures[0]), "seed {seed}:\n{text}");
    }
}

#[test]
fn back_ends_and_thread_counts_agree() {
    let ways =
        [Backend::Portable, Backend::Avx2, Backend::Avx512].into_iter().zip([1, 3, 2]).chain([(Backend::Auto, 8)]);
    let options = ways.map(|(backend, threads)| DeviceOptions { backend, threads, ..Default::default() });
    let mut devices: Vec<Device> = options.filter_map(|options| Device::new(options).ok()).collect();
    for seed in 1000..1016 {
        let text = glisk_generate::fragment_shader(seed, true);
        let program = Program::link(&[Shader::new("generated.frag", &*text)]).unwrap();
        let mut scene = Scene::new(vec![Pass::new(program, [21, 27])]).unwrap();
        let pictures: Vec<_> =
            devices.iter_mut().map(|device| scene.render(device, Clock::at(1.5)).unwrap().read_rgba8()).collect();
        assert!(pictures.iter().all(|picture| *picture == pictures[0]), "seed {seed}:\n{text}");
    }
}
