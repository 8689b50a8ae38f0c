file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(sbatchlint)
sbatchlint_add_folders(sbatchlint ${sources})
target_link_libraries(sbatchlint PRIVATE sbatchlint_grade sbatchlint_exercises sbatchlint_rules nlohmann_json::nlohmann_json)
set_target_properties(sbatchlint PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" SUFFIX .mjs)
target_link_options(sbatchlint PRIVATE
  # conda-forge pairs Emscripten with a Binaryen too old for the passes that higher levels run.
  -O1 -sASSERTIONS=0 -Wl,--strip-all -Wl,--compress-relocations
  --no-entry -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0 -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=1GB
  # As much as a native thread has. Placed first, the stack traps when it overflows instead of overwriting data.
  -sSTACK_SIZE=8MB -Wl,--stack-first
  -sEXPORTED_FUNCTIONS=_sbatchlint_ask,_malloc,_free -sEXPORTED_RUNTIME_METHODS=stringToNewUTF8,UTF8ToString)
