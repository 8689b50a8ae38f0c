# Settings and libraries for the browser's build; see scripts/build-wasm.

# toml++ and the shell reader's limits throw.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fwasm-exceptions>)
add_link_options(-fwasm-exceptions)
# Every visitor downloads the module, and scripts are small, so size counts for more than speed.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Oz>)

# The header-only libraries are the host's, but the folder that holds them also holds the host's C library, which must
# stay out of sight. So each gets a folder with nothing but a link to it.
function(sbatchlint_borrow_headers name folder header)
  find_path(${name}_DIR "${folder}/${header}" PATHS /usr/local/include /usr/include REQUIRED NO_CMAKE_FIND_ROOT_PATH)
  set(view "${PROJECT_BINARY_DIR}/include/${name}")
  file(MAKE_DIRECTORY "${view}")
  file(CREATE_LINK "${${name}_DIR}/${folder}" "${view}/${folder}" SYMBOLIC)
  add_library(${name} INTERFACE)
  target_include_directories(${name} SYSTEM INTERFACE "${view}")
endfunction()
sbatchlint_borrow_headers(fmt_headers fmt format.h)
sbatchlint_borrow_headers(toml_headers toml++ toml.h)
sbatchlint_borrow_headers(json_headers nlohmann json.hpp)
add_library(nlohmann_json::nlohmann_json ALIAS json_headers)
