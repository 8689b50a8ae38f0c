#include "linter/engine/edits.h"

#include <algorithm>
#include <tuple>

namespace sbatchlint {

std::string apply_edits(std::string_view text, std::vector<Edit> edits) {
  std::stable_sort(edits.begin(), edits.end(), [](const Edit& a, const Edit& b) {
    return std::tie(a.span.begin, a.span.end) < std::tie(b.span.begin, b.span.end);
  });
  std::string edited;
  std::size_t copied = 0;
  for (const Edit& edit : edits) {
    edited += text.substr(copied, edit.span.begin - copied);
    edited += edit.replacement;
    copied = edit.span.end;
  }
  return edited += text.substr(copied);
}

}  // namespace sbatchlint
