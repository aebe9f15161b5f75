cmake_minimum_required(VERSION 3.20)
project(shaders NONE)

find_program(GLSLC glslc REQUIRED)
find_program(GLSLANG glslangValidator REQUIRED)

add_custom_command(
  OUTPUT triangle.vert.spv
  COMMAND ${GLSLC} -O -MD -MF triangle.vert.d -o triangle.vert.spv ${PROJECT_SOURCE_DIR}/triangle.vert
  DEPENDS triangle.vert
  DEPFILE triangle.vert.d)

add_custom_command(
  OUTPUT triangle.frag.spv
  COMMAND ${GLSLANG} -V --quiet --depfile triangle.frag.d -o triangle.frag.spv ${PROJECT_SOURCE_DIR}/triangle.frag
  DEPENDS triangle.frag
  DEPFILE triangle.frag.d)

add_custom_target(shaders ALL DEPENDS triangle.vert.spv triangle.frag.spv)
