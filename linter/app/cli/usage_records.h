#pragma once

#include <memory>

#include "linter/app/cli/commands.h"
#include "linter/base/result.h"
#include "linter/model/usage.h"

namespace sbatchlint::cli {

// The records that --usage and --job name; null when there are none.
Result<std::shared_ptr<const Usage>> load_usage(const CheckArguments& arguments);

}  // namespace sbatchlint::cli
