#pragma once

#include <optional>
#include <string>
#include <vector>

#include "linter/model/body.h"
#include "linter/model/build.h"

namespace sbatchlint::cuda {

struct NvccFlag {
  std::string value;
  Span span;  // the option with its value
};

// An nvcc command line, sorted out as every toolkit does it.
struct NvccArguments {
  enum class Product { program, object, ptx, cubin, text };

  std::vector<NvccFlag> archs;
  std::vector<NvccFlag> codes;
  std::vector<NvccFlag> gencodes;
  Product product = Product::program;
  Span product_flag;
  std::string output = "a.out";
  std::optional<Span> dlto;
  bool relocatable = false;
  bool stops_before_link = false;  // -c; unlike -lib and -fatbin
  bool compiles_kernels = false;
  bool runs_program = false;
  bool only_informs = false;  // --version and the like
  bool complete = true;       // false when a word or an options file may hide more flags
  std::optional<BuildRefusal> refusal;
};

NvccArguments read_nvcc_flags(const std::vector<Word>& words);

// Includes NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS.
NvccArguments read_nvcc_arguments(const Body& body, const Command& command);

}  // namespace sbatchlint::cuda
