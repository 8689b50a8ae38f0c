#include "linter/advise/program_memory.h"

#include <algorithm>

#include "linter/base/format.h"
#include "linter/base/text.h"
#include "linter/model/options.h"

namespace sbatchlint::advise {
namespace {

struct MemoryFlag {
  std::string_view programs;  // separated by blanks, as are the options
  std::string_view verb;
  std::string_view options;
  std::string_view bare_unit;       // of a number that has none
  std::string_view thread_options;  // when the size is for each thread
};

constexpr MemoryFlag memory_flags[] = {
    {"spades.py metaspades.py rnaspades.py", "", "-m --memory", "G"},
    {"Trinity", "", "--max_memory", "G"},
    {"cellranger cellranger-atac cellranger-arc spaceranger", "", "--localmem", "G"},
    {"plink plink2", "", "--memory", "M"},
    {"fmriprep mriqc", "", "--mem --mem-mb --mem_mb", "M"},
    {"STAR", "", "--limitBAMsortRAM --limitGenomeGenerateRAM", "B"},
    {"megahit", "", "-m --memory", "B"},
    {"samtools", "sort", "-m", "B", "-@ --threads"},
    {"bcftools", "sort", "-m --max-mem", "B"},
    {"sort", "", "-S --buffer-size", "K"},
    {"spark-submit spark-shell pyspark", "", "--driver-memory", "M"},
    {"node", "", "--max-old-space-size", "M"},
};

std::optional<MiB> size_in(std::string_view text, std::string_view bare_unit) {
  if (text.empty() || !is_digit(text.back())) return parse_size(text);
  if (bare_unit != "B") return parse_size(strf("{}{}", text, bare_unit));
  const auto bytes = parse_integer(text);
  return bytes ? std::optional(*bytes >> 20) : std::nullopt;
}

std::optional<ProgramMemory> last_heap_in(const Word& word) {
  std::optional<ProgramMemory> heap;
  if (!has(word.text, "-Xmx")) return heap;
  // The flag may be one of several in a word: --java-options="-Xms1g -Xmx8g".
  for (const std::string_view flag : split_words(word.text, " \t=\"'")) {
    if (!flag.starts_with("-Xmx")) continue;
    heap = {size_in(flag.substr(4), "B").value_or(0), std::string(flag), word.written_at, true};
  }
  return heap;
}

std::optional<ProgramMemory> java_heap(const Command& command, const Body& body) {
  std::optional<ProgramMemory> heap;
  const auto take = [&](const Word& word) {
    if (auto found = last_heap_in(word)) heap = std::move(found);
  };
  const auto take_variable = [&](std::string_view name) {
    const Assignment* options = body.variable(command, name);
    if (!options || !options->exported) return;
    if (options->value.text.size() > longest_option_variable) return heap.reset();
    take(options->value);
  };
  const bool runs_java = is_one_of(command.name(), {"java", "gatk", "picard", "nextflow", "fastqc", "trimmomatic"});
  // In the order in which the JVM lets one override another.
  if (runs_java) take_variable("JAVA_TOOL_OPTIONS");
  std::for_each(command.words.begin() + 1, command.words.end(), take);
  if (command.name() == "nextflow") take_variable("NXF_OPTS");
  if (runs_java || heap) take_variable("_JAVA_OPTIONS");
  return heap;
}

std::optional<ProgramMemory> flag_memory(const Command& command, const MemoryFlag& flag) {
  if (!flag.verb.empty() && (command.words.size() < 2 || command.words[1].text != flag.verb)) return std::nullopt;
  const auto option = find_option(command.words, flag.options);
  const auto size = option ? size_in(option->value, flag.bare_unit) : std::nullopt;
  if (!size) return std::nullopt;
  ProgramMemory memory{*size, strf("{} {}", option->name, option->value), option->span};
  const auto threads = find_option(command.words, flag.thread_options);
  if (const auto count = threads ? parse_integer(threads->value) : std::nullopt; count > 1) {
    memory.size = times(memory.size, *count);
    memory.setting += strf(" for each of {} threads", *count);
  }
  return memory;
}

}  // namespace

std::optional<ProgramMemory> program_memory(const Command& command, const Body& body) {
  const std::string_view name = command.name();
  if (is_one_of(name, {"echo", "printf", "sed", "grep", "sbatch", "bsub", "alias"})) return std::nullopt;
  if (auto heap = java_heap(command, body)) return heap;
  for (const MemoryFlag& flag : memory_flags) {
    if (is_listed(name, flag.programs)) return flag_memory(command, flag);
  }
  return std::nullopt;
}

}  // namespace sbatchlint::advise
