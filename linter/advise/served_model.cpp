#include "linter/advise/served_model.h"

#include <algorithm>

#include "linter/base/text.h"
#include "linter/model/options.h"

namespace sbatchlint::advise {
namespace {

// Parts of a model's name, and of an option, that mean fewer than 16 bits a weight on the cards.
constexpr std::string_view small_weight_names[] = {"awq", "gptq", "gguf", "fp8",  "fp4",   "int4",    "int8",  "bit",
                                                   "bnb", "nf4",  "w4a",  "w8a",  "exl",   "quant",   "aqlm",  "hqq",
                                                   "-q4", "-q8",  "-qat", "lora", "eagle", "gpt-oss", "marlin"};
constexpr std::string_view small_weight_options[] = {"quant",  "offload", "load-format", "load_format",
                                                     "config", "torchao", "fp8",         "overrides"};

template <std::size_t N>
bool mentions(std::string_view text, const std::string_view (&parts)[N]) {
  const std::string lower = to_lower(text);
  return std::any_of(parts, parts + N, [&](std::string_view part) { return has(lower, part); });
}

std::optional<OptionUse> model_argument(const Command& command) {
  const auto& words = command.words;
  const auto module = find_option(words, "-m");
  const bool is_server = is_one_of(command.name(), {"vllm", "sglang", "text-generation-launcher"}) ||
                         (command.name().starts_with("python") && module &&
                          (module->value.starts_with("vllm.entrypoints") || module->value == "sglang.launch_server"));
  const bool has_verb = is_one_of(command.name(), {"vllm", "sglang"});
  if (!is_server || (has_verb && (words.size() < 3 || words[1].text != "serve"))) return std::nullopt;
  if (has_verb && !words[2].text.starts_with('-')) return OptionUse{.value = words[2].text, .span = words[2].span};
  return find_option(words, "--model --model-path --model-id");
}

// "Llama-3.1-70B-Instruct" gives 70. In "30B-A3B" the second number counts only the active experts.
std::optional<double> billions_of_parameters(std::string_view name) {
  std::optional<double> billions;
  const std::string lower = to_lower(name);
  for (std::string_view part : split_words(lower, "-_:")) {
    if (!part.ends_with('b')) continue;
    part.remove_suffix(1);
    const auto x = part.find('x');
    auto size = parse_decimal(x == std::string_view::npos ? part : part.substr(x + 1));
    // Experts share some layers: Mixtral 8x7B has 47 billion parameters.
    if (size && x != std::string_view::npos) *size *= 0.75 * parse_decimal(part.substr(0, x)).value_or(0);
    // "Qwen-1_8B" is 1.8 billion, and with two sizes in a name it is unclear which is the model's.
    if (size && (billions || lower.find("_" + std::string(part) + "b") != std::string::npos)) return std::nullopt;
    if (size) billions = size;
  }
  return billions < 1e6 ? billions : std::nullopt;
}

}  // namespace

std::optional<ServedModel> served_model(const Command& command) {
  const auto model = model_argument(command);
  if (!model || mentions(model->value, small_weight_names) || may_hide_options(command.words)) return std::nullopt;
  for (const Word& word : command.words) {
    if (word.text == "-q" || (word.text.starts_with("--") && mentions(word.text, small_weight_options))) {
      return std::nullopt;
    }
  }
  const std::string_view name = base_name(model->value.substr(0, model->value.find_last_not_of('/') + 1));
  const auto billions = billions_of_parameters(name);
  if (!billions || name.find(unknown_text) != std::string_view::npos) return std::nullopt;
  return ServedModel{std::string(name), static_cast<MiB>(*billions * 2e9 / (1 << 20)), model->span};
}

}  // namespace sbatchlint::advise
