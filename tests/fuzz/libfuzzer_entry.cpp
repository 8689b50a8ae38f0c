#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "tests/fuzz/targets.h"

namespace {

// One program serves every target, since each would take as long to link.
const sbatchlint::fuzz::Target& chosen_target() {
  const char* name = std::getenv("SBATCHLINT_FUZZ_TARGET");
  for (const auto& target : sbatchlint::fuzz::targets()) {
    if (name && target.name == name) return target;
  }
  std::fputs("SBATCHLINT_FUZZ_TARGET must name a target of tests/fuzz/targets.cpp\n", stderr);
  std::_Exit(2);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static const auto& target = chosen_target();
  target.run({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
