cmake_minimum_required(VERSION 3.20)
project(example LANGUAGES CXX)

find_program(LOCKSTEP lockstep REQUIRED)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(stamp ${CMAKE_CURRENT_BINARY_DIR}/codegen.stamp)
set(codegen ${LOCKSTEP} codegen --manifest ${CMAKE_CURRENT_SOURCE_DIR}/codegen.yaml --out-dir ${generated})

# The manifest decides which outputs there are, so a change to it configures again.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS codegen.yaml)
execute_process(COMMAND ${codegen} --list-outputs
  OUTPUT_VARIABLE outputs OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\n" ";" outputs "${outputs}")

# An output that has not changed keeps its time, so nothing that includes it is compiled again.
add_custom_command(
  OUTPUT ${stamp}
  BYPRODUCTS ${outputs}
  COMMAND ${codegen} --stamp ${stamp} --depfile ${stamp}.d
  DEPFILE ${stamp}.d
  DEPENDS ${LOCKSTEP}
  VERBATIM)
add_custom_target(codegen_outputs DEPENDS ${stamp})

add_executable(example main.cpp)
add_dependencies(example codegen_outputs)
target_compile_features(example PRIVATE cxx_std_17)
target_include_directories(example PRIVATE ${generated})
