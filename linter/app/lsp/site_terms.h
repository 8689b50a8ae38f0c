#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "linter/app/lsp/slot.h"
#include "linter/app/lsp/term.h"
#include "linter/model/cluster.h"

namespace sbatchlint::lsp {

// The profile's names for a slot in an option's value.
std::vector<Term> site_terms(const Slot& slot, const Cluster& cluster);

// A GPU type as the catalogue reads it, for when no cluster is named.
std::optional<Term> catalogue_term(std::string_view type, const Catalogue& catalogue);

}  // namespace sbatchlint::lsp
