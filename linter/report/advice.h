#pragma once

#include <string>

#include "linter/advise/choose.h"
#include "linter/advise/estimate.h"

// What `sbatchlint advise` prints. `estimate` is null when the user stated the need.
namespace sbatchlint::report {

std::string advice_as_text(const advise::Advice& advice, const advise::Estimate* estimate);
std::string advice_as_json(const advise::Advice& advice, const advise::Estimate* estimate);

}  // namespace sbatchlint::report
