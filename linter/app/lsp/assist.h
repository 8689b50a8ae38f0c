#pragma once

#include "linter/app/lsp/document.h"
#include "linter/engine/analyse.h"

// Help with the name under the cursor, on a directive.
namespace sbatchlint::lsp {

Json hover(const Document& document, const Context& context, std::size_t offset);  // null for none
Json completions(const Document& document, const Context& context, std::size_t offset);

}  // namespace sbatchlint::lsp
