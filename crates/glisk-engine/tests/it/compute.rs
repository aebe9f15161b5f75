use std::time::Duration;

use glisk_engine::{Bindings, Buffer, Device, DeviceOptions, Error};
use glisk_syntax::Stage::Compute;

use crate::support::{devices, program};

/// Runs a shader that has `uint data[]` and the invocation's `index` among all, and gives the data.
fn run(device: &mut Device, size: [u32; 3], groups: [u32; 3], globals: &str, body: &str) -> Result<Vec<u32>, Error> {
    let [x, y, z] = size;
    let text = format!(
        "layout(local_size_x = {x}, local_size_y = {y}, local_size_z = {z}) in;
        layout(std430) buffer Data {{ uint data[]; }};
        const uint COUNT = {x} * {y} * {z};
        {globals}
        void main() {{
            uint group = gl_WorkGroupID.x + gl_NumWorkGroups.x * (gl_WorkGroupID.y + gl_NumWorkGroups.y * gl_WorkGroupID.z);
            uint local = gl_LocalInvocationIndex, index = group * COUNT + local;
            {body}
        }}"
    );
    let buffer = Buffer::zeroed(4 * size.iter().chain(&groups).product::<u32>() as usize)?;
    let bindings = Bindings { storage_buffers: [(0, (&buffer).into())].into(), ..Default::default() };
    device.dispatch(&program(&[(Compute, &text)]), &bindings, groups)?;
    Ok(buffer.to_bytes().as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
}

const SIZES: [[u32; 3]; 6] = [[1, 1, 1], [3, 5, 2], [8, 4, 1], [16, 3, 2], [100, 1, 1], [128, 1, 1]];

#[test]
fn each_invocation_runs_once_and_knows_its_place() {
    let groups = [37, 2, 3];
    let body = "uvec3 id = gl_GlobalInvocationID; atomicAdd(data[index], id.x | id.y << 16 | id.z << 24);";
    for (mut device, size) in SIZES.into_iter().flat_map(|size| devices().map(move |device| (device, size))) {
        let split = |index: u32, [x, y, _]: [u32; 3]| [index % x, index / x % y, index / x / y];
        for (index, word) in (0..).zip(run(&mut device, size, groups, "", body).unwrap()) {
            let count: u32 = size.iter().product();
            let [x, y, z] =
                [0, 1, 2].map(|i| split(index / count, groups)[i] * size[i] + split(index % count, size)[i]);
            assert_eq!(word, x | y << 16 | z << 24, "{size:?}, invocation {index}");
        }
    }
}

#[test]
fn barriers_in_loops_order_shared_memory_which_starts_as_zero() {
    let body = "uint value = ring[local] + index;
        for (int turn = 0; turn < 3; turn++) {
            barrier();
            ring[local] = value;
            barrier();
            value = ring[(local + 1) % COUNT];
        }
        data[index] = value;";
    for (mut device, size) in SIZES.into_iter().flat_map(|size| devices().map(move |device| (device, size))) {
        let count: u32 = size.iter().product();
        let expected = Vec::from_iter((0..5 * count).map(|index| index / count * count + (index + 3) % count));
        assert_eq!(run(&mut device, size, [5, 1, 1], "shared uint ring[COUNT];", body).unwrap(), expected, "{size:?}");
    }
}

#[test]
fn an_endless_loop_stops_even_with_a_barrier_in_it() {
    let mut device = Device::new(DeviceOptions { timeout: Duration::from_millis(20), ..Default::default() }).unwrap();
    for body in ["while (data[0] == 0) {}", "while (data[0] == 0) barrier();"] {
        assert!(matches!(run(&mut device, [128, 1, 1], [500, 1, 1], "", body), Err(Error::Timeout { .. })), "{body}");
    }
    assert_eq!(run(&mut device, [2, 1, 1], [1; 3], "", "data[index] = 7;"), Ok(vec![7, 7]));
}
