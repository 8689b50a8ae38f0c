cmake_minimum_required(VERSION 3.22)
project(sbatchlint VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "A linter for Slurm and LSF job scripts")

option(SBATCHLINT_TESTS "Build the tests (needs Catch2)" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)
include(cmake/Embed.cmake)

add_subdirectory(linter)
add_subdirectory(rules)
add_subdirectory(exercises)
if(EMSCRIPTEN)
  add_subdirectory(linter/app/wasm)
else()
  add_subdirectory(linter/app)
  include(cmake/Packaging.cmake)
endif()

if(SBATCHLINT_TESTS AND NOT EMSCRIPTEN)
  enable_testing()
  add_subdirectory(tests)
endif()
