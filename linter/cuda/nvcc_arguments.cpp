#include "linter/cuda/nvcc_arguments.h"

#include <algorithm>

#include "linter/base/format.h"
#include "linter/base/text.h"
#include "linter/model/options.h"

namespace sbatchlint::cuda {
namespace {

using Product = NvccArguments::Product;

constexpr std::string_view nvcc_target_options = "-arch --gpu-architecture -code --gpu-code -gencode --generate-code";
// Of the other options that take a value, those whose value could be mistaken for a flag, a target or a source file.
constexpr std::string_view nvcc_valued_options =
    "-o --output-file -x --x -rdc --relocatable-device-code -optf --options-file -include --pre-include -l --library"
    " -D --define-macro -U --undefine-macro -I --include-path -isystem --system-include -L --library-path -odir"
    " --output-directory -ccbin --compiler-bindir -Xcompiler --compiler-options -Xlinker --linker-options -Xarchive"
    " --archive-options -Xptxas --ptxas-options -Xnvlink --nvlink-options -Xcudafe -Xfatbin -Xcicc -keep-dir --keep-dir"
    " -run-args --run-args -MF --dependency-output -MT --dependency-target-name -time --time -e --entries -t --threads"
    " -std --std -maxrregcount --maxrregcount -target-dir --target-directory -ldir --libdevice-directory";
constexpr std::string_view nvcc_informing_options =
    "-V --version -h --help -code-ls --list-gpu-code -arch-ls --list-gpu-arch";
// Other compilers' ways to name a target, and slips for nvcc's own.
constexpr std::string_view foreign_target_options =
    "-march -mtune -mcpu -gpu --gpu -ta --offload-arch --cuda-gpu-arch --amdgpu-target --arch --code --gencode"
    " -gpu-architecture -gpu-code -generate-code --gpu-arch -gpu-arch -sm";

struct ProductOptions {
  std::string_view names;
  Product product;
};
constexpr ProductOptions nvcc_product_options[] = {
    {"-c --compile -dc --device-c -dw --device-w -dlink --device-link -lib --lib -fatbin --fatbin", Product::object},
    {"-ptx --ptx", Product::ptx},
    {"-cubin --cubin", Product::cubin},
    {"-E --preprocess -M -MM --generate-dependencies -cuda --cuda -optix-ir --optix-ir -ltoir --ltoir -dryrun"
     " --dryrun",
     Product::text},
};

void add_flags_from(const Assignment* variable, std::vector<Word>& words) {
  if (!variable || !variable->exported) return;
  for (const std::string_view text : split_words(options_in_variable(variable->value))) {
    words.push_back({.text = std::string(text), .span = variable->span});
  }
}

// -I/path, -DNAME and the like, whose value is joined to the option.
bool has_joined_value(std::string_view text) {
  return text.size() > 2 && text[0] == '-' && has("IDULl", text.substr(1, 1));
}

// Whether a word with an unknown part is still plainly a file or a search path.
bool cannot_hide_flags(std::string_view text) {
  return has_joined_value(text) || (!text.starts_with('-') && text.find_first_of("./") != std::string_view::npos);
}

bool mentions_target(std::string_view text) { return has(text, "sm_") || has(text, "compute_"); }

class NvccReader {
 public:
  NvccArguments read(const std::vector<Word>& words) {
    for (std::size_t i = 0; i < words.size(); ++i) {
      const Word& word = words[i];
      const std::size_t equals = word.text.find('=');
      const std::string name = word.text.substr(0, equals);
      if (!is_listed(name, nvcc_target_options) && !is_listed(name, nvcc_valued_options)) {
        read_lone_word(word, name);
      } else if (equals != std::string::npos) {
        read_option(name, {word.text.substr(equals + 1), word.span});
      } else if (i + 1 < words.size()) {
        const Word& value = words[++i];
        read_option(name, {value.text, {word.span.begin, std::max(word.span.end, value.span.end)}});
      } else if (is_listed(name, nvcc_target_options)) {
        refuse({word.span, strf("{} needs a value", name)});
      }
    }
    if (!forwards_unknown_ && foreign_) refuse(*foreign_);
    return std::move(arguments_);
  }

 private:
  void refuse(BuildRefusal refusal) {
    if (!arguments_.refusal) arguments_.refusal = std::move(refusal);
  }

  void read_option(std::string_view name, const NvccFlag& flag) {
    if (is_listed(name, nvcc_target_options) && contains(flag.value, unknown_text)) arguments_.complete = false;
    if (is_one_of(name, {"-arch", "--gpu-architecture"})) arguments_.archs.push_back(flag);
    if (is_one_of(name, {"-code", "--gpu-code"})) arguments_.codes.push_back(flag);
    if (is_one_of(name, {"-gencode", "--generate-code"})) arguments_.gencodes.push_back(flag);
    if (is_one_of(name, {"-o", "--output-file"})) arguments_.output = flag.value;
    if (is_one_of(name, {"-x", "--x"}) && flag.value == "cu") arguments_.compiles_kernels = true;
    if (is_one_of(name, {"-rdc", "--relocatable-device-code"})) arguments_.relocatable = flag.value != "false";
    if (is_one_of(name, {"-optf", "--options-file"})) arguments_.complete = false;
  }

  void read_lone_word(const Word& word, std::string_view name) {
    const std::string& text = word.text;
    if (text.starts_with('@') || (!word.known() && !cannot_hide_flags(text))) {
      arguments_.complete = false;
    } else if (text.starts_with('-')) {
      read_switch(word, name);
    } else if (text.ends_with(".cu")) {
      arguments_.compiles_kernels = true;
    } else if (mentions_target(text) && !cannot_hide_flags(text)) {
      refuse({word.span, strf("nvcc takes '{}' for a file name", text),
              "give each target its own -gencode arch=compute_XY,code=sm_XY, with no spaces in the value"});
    }
  }

  void read_switch(const Word& word, std::string_view name) {
    for (const auto& [names, product] : nvcc_product_options) {
      if (!is_listed(name, names) || product < arguments_.product) continue;
      arguments_.product = product;
      arguments_.product_flag = word.span;
    }
    if (is_one_of(name, {"-c", "--compile", "-dw", "--device-w"})) arguments_.stops_before_link = true;
    if (is_one_of(name, {"-dc", "--device-c"})) arguments_.relocatable = true;
    if (is_one_of(name, {"-dlto", "--dlink-time-opt", "-lto", "--lto"})) arguments_.dlto = word.span;
    if (is_one_of(name, {"-run", "--run"})) arguments_.runs_program = true;
    if (is_listed(name, nvcc_informing_options)) arguments_.only_informs = true;
    if (has(name, "-forward-unknown-")) forwards_unknown_ = true;

    const bool garbled = mentions_target(name) && !has_joined_value(name) && !cannot_hide_flags(name.substr(1));
    if (!foreign_ &&
        (garbled || is_listed(name, foreign_target_options) || (name != "-arch" && to_lower(name) == "-arch"))) {
      foreign_ = {word.span, strf("nvcc has no option '{}'", word.text),
                  name.starts_with("-m") && !mentions_target(word.text)
                      ? strf("pass it to the host compiler with -Xcompiler {}", word.text)
                      : "name the target with -arch=sm_XY or -gencode arch=compute_XY,code=sm_XY"};
    }
  }

  NvccArguments arguments_;
  std::optional<BuildRefusal> foreign_;
  bool forwards_unknown_ = false;
};

}  // namespace

NvccArguments read_nvcc_flags(const std::vector<Word>& words) { return NvccReader().read(words); }

NvccArguments read_nvcc_arguments(const Body& body, const Command& command) {
  std::vector<Word> words;
  add_flags_from(body.variable(command, "NVCC_PREPEND_FLAGS"), words);
  words.insert(words.end(), command.words.begin() + 1, command.words.end());
  add_flags_from(body.variable(command, "NVCC_APPEND_FLAGS"), words);
  return read_nvcc_flags(words);
}

}  // namespace sbatchlint::cuda
