//! Chooses the locations and bindings that a program leaves out.

use std::ops::Range;

use glisk_sema::{Module, Opaque, Program, Storage, Types, Variable};
use glisk_syntax::Stage;
use rustc_hash::FxHashMap;

/// The numbers that are in use, and the lowest from which to look for more.
#[derive(Default)]
struct Taken {
    ranges: Vec<Range<u32>>,
    next: u32,
}

impl Taken {
    fn claim(&mut self, count: u32) -> u32 {
        let overlaps = |range: &Range<u32>, start: u32| range.start < start.saturating_add(count) && start < range.end;
        while let Some(range) = self.ranges.iter().find(|range| overlaps(range, self.next)) {
            self.next = range.end;
        }
        let start = self.next;
        self.next = start.saturating_add(count);
        start
    }
}

/// The locations that an input or an output has, and how many it needs.
fn locations(types: &Types, variable: &Variable) -> (Vec<Range<u32>>, u32) {
    let ty = types.as_array(variable.ty).filter(|_| variable.per_vertex).map_or(variable.ty, |(element, _)| element);
    let members = types.as_block(ty).into_iter().flat_map(|block| &block.members);
    let parts = [(variable.qualifiers.layout.location, ty)]
        .into_iter()
        .chain(members.map(|it| (it.qualifiers.layout.location, it.ty)));
    let ranges = parts.filter_map(|(start, ty)| Some(start?..start?.saturating_add(types.locations(ty, false))));
    (ranges.collect(), types.locations(ty, false))
}

/// Places the inputs or the outputs of a stage in the order of their declaration.
fn place_in_order(module: &mut Module, storage: Storage, mut taken: Taken) {
    let ids: Vec<_> = module
        .variables
        .ids()
        .filter(|&id| module[id].storage == storage && !module[id].name.starts_with("gl_"))
        .collect();
    taken.ranges.extend(ids.iter().flat_map(|&id| locations(&module.types, &module[id]).0));
    for id in ids {
        let (own, count) = locations(&module.types, &module[id]);
        if own.is_empty() {
            module.variables[id].qualifiers.layout.location = Some(taken.claim(count));
        }
    }
}

/// Gives a location to each input, output and OpenGL uniform that has none. An input gets that of its output.
pub fn assign_locations(program: &mut Program) {
    for index in 0..program.stages.len() {
        let (before, rest) = program.stages.split_at_mut(index);
        let (stage, types) = (&mut rest[0], &program.types);
        let module = &mut stage.module;
        let mut taken = Taken::default();
        if let Some(before) = before.last().map(|before| &before.module) {
            let outputs = before.variables.items().iter().filter(|it| it.storage == Storage::Output);
            taken.ranges.extend(outputs.flat_map(|output| locations(types, output).0));
            for (input, output) in stage.varyings.iter().filter_map(|it| Some((it.input, it.output?))) {
                let location = &mut module.variables[input].qualifiers.layout.location;
                *location = location.or(before[output].qualifiers.layout.location);
            }
        }
        let ports: &[_] = match module.stage {
            Stage::Vertex => &program.attributes,
            Stage::Fragment => &program.outputs,
            _ => &[],
        };
        ports.iter().for_each(|port| module.variables[port.variable].qualifiers.layout.location = Some(port.location));
        place_in_order(module, Storage::Input, taken);
        place_in_order(module, Storage::Output, Taken::default());
        for id in module.variables.ids() {
            let variable = &mut module.variables[id];
            let is_loose = variable.storage == Storage::Uniform && variable.qualifiers.layout.packing.is_none();
            if is_loose && types.innermost(variable.ty).opaque().is_none() {
                variable.qualifiers.layout.location =
                    program.uniforms.get(variable.resource as usize).map(|it| it.location);
            }
        }
    }
}

/// The sequence that a resource's binding is from, and how many of its numbers it takes.
fn binding_needs(module: &Module, variable: &Variable) -> Option<(u32, u32)> {
    let layout = &variable.qualifiers.layout;
    let kind = match (variable.storage, module.types.innermost(variable.ty).opaque()) {
        _ if layout.push_constant || layout.shader_record => return None,
        (Storage::Uniform, None) if layout.packing.is_some() => 0,
        (Storage::Buffer, _) => 1,
        (Storage::Uniform, Some(Opaque::Image(_))) => 2,
        (Storage::Uniform, Some(opaque)) if opaque != Opaque::AtomicCounter => 3,
        _ => return None,
    };
    // Vulkan counts by set and gives a whole array one binding. OpenGL counts by kind and by element.
    Some(if module.vulkan {
        (layout.set.unwrap_or(0).into(), 1)
    } else {
        (kind, module.types.dimensions(variable.ty).product())
    })
}

/// Gives a binding to each block, sampler and image that has none: the same one in every stage.
pub fn assign_bindings(program: &mut Program) {
    let key = |variable: &Variable| (variable.qualifiers.layout.packing.is_some(), variable.resource);
    let (mut taken, mut chosen) = (FxHashMap::<u32, Taken>::default(), FxHashMap::default());
    for module in program.stages.iter().map(|stage| &stage.module) {
        for variable in module.variables.items() {
            if let Some(((sequence, count), first)) =
                binding_needs(module, variable).zip(variable.qualifiers.layout.binding)
            {
                taken.entry(sequence).or_default().ranges.push(first..first.saturating_add(count));
                chosen.insert(key(variable), first);
            }
        }
    }
    for module in program.stages.iter_mut().map(|stage| &mut stage.module) {
        for id in module.variables.ids() {
            if let Some((sequence, count)) =
                binding_needs(module, &module[id]).filter(|_| module[id].qualifiers.layout.binding.is_none())
            {
                let binding =
                    *chosen.entry(key(&module[id])).or_insert_with(|| taken.entry(sequence).or_default().claim(count));
                module.variables[id].qualifiers.layout.binding = Some(binding);
            }
        }
    }
}
