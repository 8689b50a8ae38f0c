#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "linter/app/lsp/protocol.h"
#include "linter/base/span.h"

namespace sbatchlint::lsp {

// An editor's text, with the protocol's positions: lines end in LF, CRLF or CR, and columns count UTF-16 code units.
class Document {
 public:
  Document(std::string uri, std::string text);

  const std::string& uri() const { return uri_; }
  std::string path() const;  // "-" when it is not a local file, such as an untitled one
  const std::string& text() const { return text_; }
  std::string_view text(Span span) const { return std::string_view(text_).substr(span.begin, span.size()); }

  Span line_at(std::size_t offset) const;  // without its line end
  Json range_of(Span span) const;
  // A position past the end of its line, or of the text, means that end.
  std::size_t offset_of(const Json& position) const;
  Span span_of(const Json& range) const;

 private:
  std::size_t line_number(std::size_t offset) const;
  Json position_of(std::size_t offset) const;

  std::string uri_;
  std::string text_;
  std::vector<Span> lines_;
};

}  // namespace sbatchlint::lsp
