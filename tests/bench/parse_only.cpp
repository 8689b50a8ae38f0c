// A yardstick for scripts/bench: reads each file that is named, and has tree-sitter parse the whole of it.

#include <tree_sitter/api.h>

#include <cstdint>
#include <fstream>
#include <sstream>
#include <string>

extern "C" const TSLanguage* tree_sitter_bash();

int main(int argc, char** argv) {
  TSParser* parser = ts_parser_new();
  ts_parser_set_language(parser, tree_sitter_bash());
  int status = 0;
  for (int at = 1; at < argc; ++at) {
    const std::ifstream file(argv[at], std::ios::binary);
    if (!file) status = 2;
    std::ostringstream bytes;
    bytes << file.rdbuf();
    const std::string text = bytes.str();
    ts_tree_delete(ts_parser_parse_string(parser, nullptr, text.data(), static_cast<std::uint32_t>(text.size())));
  }
  ts_parser_delete(parser);
  return status;
}
