#include "linter/engine/annotations.h"

#include <algorithm>
#include <span>

#include "linter/base/limits.h"
#include "linter/base/text.h"

namespace sbatchlint {
namespace {

constexpr std::string_view annotation_marker = "sbatchlint:";
constexpr std::size_t longest_comment = 8192;  // room for every rule's name, twice over

// Where the settings of a line begin, or npos.
std::size_t settings_start(std::string_view line) {
  for (auto hash = line.find('#'); hash != std::string_view::npos; hash = line.find('#', hash + 1)) {
    if (hash > 0 && !is_space(line[hash - 1])) continue;
    const auto word = line.find_first_not_of(" \t", hash + 1);
    if (word == std::string_view::npos) break;
    if (equal_ignoring_case(line.substr(word, annotation_marker.size()), annotation_marker)) {
      return word + annotation_marker.size();
    }
    // Anything after a "# " is inside that comment: `# # sbatchlint: ...` is switched off.
    if (word > hash + 1) break;
  }
  return std::string_view::npos;
}

// People put blanks around "=" and after ",", and between a number and its unit.
bool continues_setting(std::string_view so_far, std::span<const std::string_view> rest) {
  const std::string_view word = rest.front();
  if (word.starts_with('=') || word.starts_with(',')) return true;
  const bool is_key = has(word, "=") || (rest.size() > 1 && rest[1].starts_with('='));
  if (so_far.ends_with('=') || so_far.ends_with(',')) return !is_key;
  return is_digit(so_far.back()) && is_one_of(to_upper(word), {"M", "MB", "MIB", "G", "GB", "GIB", "T", "TB", "TIB"});
}

void read_settings(const Source& source, Span span, std::vector<Annotation>& annotations) {
  const auto words = split_words(source.text(span));
  const auto offset = [&](std::string_view word) {
    return static_cast<std::size_t>(word.data() - source.text().data());
  };
  for (std::size_t i = 0; i < words.size() && !words[i].starts_with('#') && words[i] != "--"; ++i) {
    const std::size_t begin = offset(words[i]);
    std::string setting(words[i]);
    while (i + 1 < words.size() && continues_setting(setting, std::span(words).subspan(i + 1))) setting += words[++i];
    if (setting.ends_with(',')) setting.pop_back();
    const auto equals = setting.find('=');
    if (equals == std::string::npos && begin != offset(words[0])) break;  // the rest is the author's reason
    std::string value = equals == std::string::npos ? "" : setting.substr(equals + 1);
    std::erase_if(value, [](char c) { return c == '"' || c == '\''; });
    annotations.push_back({to_lower(setting.substr(0, equals)), value, {begin, offset(words[i]) + words[i].size()}});
  }
}

}  // namespace

std::vector<Annotation> read_annotations(const Source& source) {
  std::vector<Annotation> annotations;
  const std::string_view text = source.text();
  for (auto hash = text.find('#'); hash != std::string_view::npos && annotations.size() <= max_annotations;) {
    const Span line = source.line_span(source.line_of(hash));
    hash = text.find('#', line.end);
    if (const auto start = settings_start(source.text(line)); start != std::string_view::npos) {
      read_settings(source, {line.begin + start, std::min(line.end, line.begin + start + longest_comment)},
                    annotations);
    }
  }
  return annotations;
}

const Annotation* find_annotation(const std::vector<Annotation>& annotations, std::string_view key) {
  const Annotation* last = nullptr;
  for (const Annotation& annotation : annotations) {
    if (annotation.key == key) last = &annotation;
  }
  return last;
}

}  // namespace sbatchlint
