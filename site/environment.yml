# Emscripten, which compiles the linter for the browser. scripts/build-wasm installs it.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - emscripten=4.0.9
