# Run by CPack on the staged files. Under /usr, Debian's zsh looks only in vendor-completions.
if(CPACK_GENERATOR STREQUAL "DEB")
  set(share "${CPACK_TEMPORARY_DIRECTORY}/usr/share")
  file(RENAME "${share}/zsh/site-functions" "${share}/zsh/vendor-completions")
  execute_process(COMMAND gzip -9n "${share}/man/man1/sbatchlint.1" COMMAND_ERROR_IS_FATAL ANY)
endif()
