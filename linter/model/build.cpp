#include "linter/model/build.h"

#include <algorithm>

namespace sbatchlint {
namespace {

std::optional<std::vector<std::string>> image_names(const Build& build, Target::Kind kind) {
  if (!build.images) return std::nullopt;
  std::vector<std::string> names;
  for (const Target& image : *build.images) {
    if (image.kind == kind) names.push_back(image.name());
  }
  return names;
}

}  // namespace

std::optional<std::vector<std::string>> Build::sass_names() const { return image_names(*this, Target::Kind::sass); }
std::optional<std::vector<std::string>> Build::ptx_names() const {
  return may_hold_ptx ? std::nullopt : image_names(*this, Target::Kind::ptx);
}

bool Build::has_image_for(Release card, Target::Kind kind) const {
  return images &&
         std::ranges::any_of(*images, [&](Target image) { return image.kind == kind && image.runs_on(card); });
}

bool Build::may_run_on(Release card) const {
  if (!images || target_source == TargetSource::build_host) return true;
  return std::ranges::any_of(*images, [&](Target image) {
    // A later link step can turn LTO code into code for any card that its PTX would suit.
    return (may_hold_ptx || image.kind == Target::Kind::lto ? image.as(Target::Kind::ptx) : image).runs_on(card);
  });
}

Span Build::target_span() const {
  if (target_flags.empty()) return span;
  Span all = target_flags.front();
  for (const Span flag : target_flags) all = {std::min(all.begin, flag.begin), std::max(all.end, flag.end)};
  return span.contains(all) ? all : target_flags.front();
}

}  // namespace sbatchlint
