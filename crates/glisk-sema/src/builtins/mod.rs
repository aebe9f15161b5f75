//! Everything that GLSL declares by itself, as static tables with a gate on each row.

pub mod constants;
mod extended;
mod math;
pub mod overload;
mod resources;
pub mod type_names;
pub mod variables;

use self::overload::Overload;

const COUNT: usize = math::ROWS.len() + resources::ROWS.len() + extended::ROWS.len();

/// The built-in functions.
pub static FUNCTIONS: [Overload; COUNT] = {
    let mut rows = [math::ROWS[0]; COUNT];
    let (first, rest) = rows.split_at_mut(math::ROWS.len());
    let (second, third) = rest.split_at_mut(resources::ROWS.len());
    first.copy_from_slice(math::ROWS);
    second.copy_from_slice(resources::ROWS);
    third.copy_from_slice(extended::ROWS);
    rows
};

const BUCKETS: usize = 2048;
const END: u16 = u16::MAX;

/// A hash table over the names, built by the compiler: each bucket's first row, and each row's next.
static INDEX: ([u16; BUCKETS], [u16; COUNT]) = {
    let (mut first, mut next, mut row) = ([END; BUCKETS], [END; COUNT], COUNT);
    while row > 0 {
        row -= 1;
        let bucket = bucket(FUNCTIONS[row].name);
        next[row] = first[bucket];
        first[bucket] = row as u16;
    }
    (first, next)
};

const fn bucket(name: &str) -> usize {
    let (mut bytes, mut hash) = (name.as_bytes(), 0usize);
    while let [byte, rest @ ..] = bytes {
        hash = hash.wrapping_mul(31).wrapping_add(*byte as usize);
        bytes = rest;
    }
    hash % BUCKETS
}

/// The rows of [`FUNCTIONS`] that have this name, with their indices.
pub fn functions_named(name: &str) -> impl Iterator<Item = (u16, &'static Overload)> + Clone {
    let present = |row: u16| (row != END).then_some(row);
    std::iter::successors(present(INDEX.0[bucket(name)]), move |&row| present(INDEX.1[usize::from(row)]))
        .map(|row| (row, &FUNCTIONS[usize::from(row)]))
        .filter(move |(_, overload)| overload.name == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_found_by_its_name() {
        for (index, row) in FUNCTIONS.iter().enumerate() {
            assert!(functions_named(row.name).any(|(found, _)| usize::from(found) == index), "{}", row.name);
        }
        assert_eq!(functions_named("sine").count(), 0);
    }
}
