option(SBATCHLINT_SANITIZE "Stop at the first memory error or undefined behaviour" OFF)
option(SBATCHLINT_FUZZ "Build sbatchlint_fuzz in place of the tests (needs clang)" OFF)

if(SBATCHLINT_SANITIZE OR SBATCHLINT_FUZZ)
  # tree-sitter gets only the address checks: it calls its scanner through a pointer of another type.
  add_compile_options(-fsanitize=address -fno-omit-frame-pointer
    "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=undefined,float-cast-overflow;-fno-sanitize-recover=all>")
  # Older AddressSanitizers crash at random when a recent kernel chooses where the program lies.
  add_link_options(-fsanitize=address,undefined -no-pie)
endif()
if(SBATCHLINT_FUZZ)
  # Tracing each comparison costs more than it finds: scripts/fuzz gives the words that matter as a dictionary.
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=fuzzer-no-link;-fno-sanitize-coverage=trace-cmp>")
endif()
