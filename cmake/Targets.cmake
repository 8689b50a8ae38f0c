option(SBATCHLINT_WERROR "Treat compiler warnings as errors" OFF)

add_library(sbatchlint_settings INTERFACE)
target_include_directories(sbatchlint_settings INTERFACE "${PROJECT_SOURCE_DIR}")
target_compile_options(sbatchlint_settings INTERFACE
  -Wall -Wextra -Wpedantic -Wno-missing-field-initializers -ffunction-sections -fdata-sections
  $<$<BOOL:${SBATCHLINT_WERROR}>:-Werror>)

# Parsing the standard headers costs more than most of our files do, so each folder compiles as one unit.
# Names in anonymous namespaces must therefore be unique within a folder.
function(sbatchlint_add_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${group}")
  endforeach()
  target_sources(${target} PRIVATE ${ARGN})
  target_link_libraries(${target} PUBLIC sbatchlint_settings)
endfunction()

# sbatchlint_library(FOLDER [USES folders...] [HIDES outside libraries...]) defines sbatchlint_<folder>.
function(sbatchlint_library folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;HIDES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp")
  add_library(sbatchlint_${folder} STATIC)
  sbatchlint_add_folders(sbatchlint_${folder} ${sources})
  list(TRANSFORM arg_USES PREPEND sbatchlint_)
  target_link_libraries(sbatchlint_${folder} PUBLIC ${arg_USES} PRIVATE ${arg_HIDES})
endfunction()
