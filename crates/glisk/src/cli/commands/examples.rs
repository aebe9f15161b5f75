//! The ends of the commands' `--help`.

pub const CHECK: &str = "Examples:
  glisk check shaders/
  glisk check --link sky.vert sky.frag
  glisk check lit.frag -I lib -D LIGHTS=4 --format short";

pub const COMPILE: &str = "Example:
  glisk compile lit.frag -o lit.spv --target-env vulkan1.3";

pub const RENDER: &str = "Examples:
  glisk render clouds.frag -o clouds.png --size 1920x1080 --time 2.5
  glisk render lit.vert lit.frag --mesh sphere --texture albedo=wood.jpg --set tint=1,0.8,0.6
  glisk render export.json --frames 100 -o loop.gif
  glisk render dome.frag --sanitize";

pub const BENCH: &str = "Example:
  glisk bench clouds.frag --size 1920x1080 --format json";

pub const DEBUG: &str = "Examples:
  glisk debug dome.frag --pixel 200,100
  glisk debug dome.frag --watch normal --line 12 -o normal.png
  glisk debug ripples.frag --pixel 10,10 --against mobile";

pub const RUN: &str = "Example:
  glisk run blur.comp --groups 64 --buffer Input=in.npy --buffer Output=zeros:4096 --save Output=out.npy";

pub const TEST: &str = "Examples:
  glisk test tests/ --sanitize
  glisk test tests/ --update
  glisk test tests/ --format junit";

pub const PREVIEW: &str = "Example:
  glisk preview clouds.frag";

pub const EXPLAIN: &str = "Example:
  glisk explain pow-domain";

pub const COMPLETIONS: &str = "Examples:
  glisk completions bash > ~/.local/share/bash-completion/completions/glisk
  glisk completions fish > ~/.config/fish/completions/glisk.fish";
