#include "linter/launch/container.h"

#include <algorithm>

#include "linter/base/text.h"
#include "linter/model/options.h"

namespace sbatchlint::launch {
namespace {

constexpr std::string_view gpu_variables[] = {"APPTAINER_NV",   "APPTAINER_NVCCLI",   "APPTAINER_ROCM",
                                              "SINGULARITY_NV", "SINGULARITY_NVCCLI", "SINGULARITY_ROCM"};

}  // namespace

const Wrapper* container_of(const Command& command) {
  const Wrapper* container = command.wrapper("apptainer");
  return container ? container : command.wrapper("singularity");
}

bool may_pass_gpus(const Wrapper& container, const Command& command, const Body& body) {
  for (const std::string_view name : gpu_variables) {
    if (body.variable(command, name)) return true;
  }
  const std::span<const Word> words = container.words;
  // An unknown last word is the image, unless the command's first word is.
  const bool image_follows = command.words.front().text.ends_with(".sif");
  return find_option(words, container_gpu_flags) ||
         may_hide_options(image_follows ? words : words.first(words.size() - 1));
}

bool commands_mention(const Body& body, std::string_view signs) {
  const auto parts = split_words(signs);
  const auto holds_sign = [&](const std::vector<Word>& words) {
    return std::any_of(words.begin(), words.end(), [&](const Word& word) {
      const std::string text = to_lower(word.text);
      return std::any_of(parts.begin(), parts.end(), [&](std::string_view sign) { return has(text, sign); });
    });
  };
  return std::any_of(body.commands.begin(), body.commands.end(), [&](const Command& command) {
    const Wrapper* container = container_of(command);
    return holds_sign(command.words) || (container && holds_sign(container->words));
  });
}

bool runs_shifter(const Command& command) {
  // It may stand alone, or follow a launcher that is not known.
  const auto names_it = [](const Word& word) { return is_listed(base_name(word.text), "shifter shifterimg"); };
  return command.wrapper("shifter") || std::ranges::any_of(command.words, names_it);
}

}  // namespace sbatchlint::launch
