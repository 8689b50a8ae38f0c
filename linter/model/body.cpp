#include "linter/model/body.h"

namespace sbatchlint {

const Assignment* Body::variable(const Command&, std::string_view) const { return nullptr; }
std::vector<Module> Body::modules(const Command&) const { return {}; }

}  // namespace sbatchlint
