# sbatchlint_embed(TARGET FUNCTION BASE_DIR files...) compiles files into TARGET, so that the program needs no data
# files. It defines `std::span<const EmbeddedFile> sbatchlint::FUNCTION()`, with paths relative to BASE_DIR.
function(sbatchlint_embed target function base)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp")
  string(REPLACE ";" "|" files "${ARGN}")
  add_custom_command(OUTPUT "${output}" VERBATIM COMMENT "Embedding ${function}"
    DEPENDS ${ARGN} "${PROJECT_SOURCE_DIR}/cmake/WriteEmbedded.cmake"
    COMMAND "${CMAKE_COMMAND}" "-DFUNCTION=${function}" "-DBASE=${base}" "-DFILES=${files}" "-DOUTPUT=${output}"
            -P "${PROJECT_SOURCE_DIR}/cmake/WriteEmbedded.cmake")
  target_sources(${target} PRIVATE "${output}")
  set_source_files_properties("${output}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()
