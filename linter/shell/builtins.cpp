#include <algorithm>

#include "linter/base/text.h"
#include "linter/shell/interpreter.h"
#include "linter/shell/lexis.h"

namespace sbatchlint::shell {
namespace {

TracedText joined_by_spaces(std::span<const Field> fields) {
  TracedText text;
  for (const Field& field : fields) {
    if (!text.marks.empty()) text.push(' ', text.marks.back());
    text.append(field.text);
  }
  return text;
}

bool is_variable_name(std::string_view text) { return !text.empty() && end_of_name(text, 0) == text.size(); }

}  // namespace

Status Interpreter::run_builtin(Fields words) {
  const std::string& program = words[0].text.chars;
  const Fields operands = words.subspan(1);
  if (is_one_of(program, {"true", ":", "false"})) return program != "false";
  if (is_one_of(program, {"[", "[[", "test"}) && !operands.empty()) {
    const Fields tested = operands.first(operands.size() - (program == "test" ? 0 : 1));
    if (tested.size() == 2 && tested[0].text.chars == "-v") use(tested[1].text.chars, tested[1].span, true);
    return decide_test(tested, [&](const TracedText& text) { return has_text(text); });
  }
  if (is_one_of(program, {"source", ".", "unset"})) ++turns_;
  if (program == "exit") flow_ = Flow::exited;
  if (program == "return" && !calls_.empty()) flow_ = Flow::returned;
  if (is_one_of(program, {"break", "continue"}) && context_.shape.in_loop) flow_ = Flow::left_loop;
  if (is_one_of(program, {"source", "."}) && !operands.empty() && !context_.rehearsal) {
    body_.sourced.push_back(trails_.word_of(operands[0]));
  }
  if (is_one_of(program, {"read", "mapfile", "readarray", "getopts", "printf"})) run_input_builtin(words);
  if (program == "set" || program == "shift") run_set(words);
  if (program == "unset") run_unset(operands);
  if (program == "eval") run_eval(operands);
  if (program == "trap") run_trap(operands);
  for (const Field& operand : operands) {
    Trail unused = 0;
    if (program == "let") calculate(operand, unused);
    if (program == "export") declare(operand, {.exported = true});  // reached through a variable or a wrapper
  }
  return {};
}

void Interpreter::run_declaration(const Phrase& phrase, std::size_t first) {
  const std::string_view program = typed(phrase.words[first]);
  Declaration declaration{.exported = program == "export",
                          .local = !calls_.empty() && program != "export" && program != "readonly"};
  for (const Span word : std::span(phrase.words).subspan(first + 1)) {
    const std::string_view text = typed(word);
    if (text.starts_with('-')) {
      // An exported function may be run by any program, out of our sight.
      if (has(text, "f")) return lose_track();
      declaration.exported = declaration.exported || has(text, "x");
      declaration.local = declaration.local && !has(text, "g");
      declaration.opaque = declaration.opaque || text.find_first_of("Ailnu") != text.npos;
    } else if (start_of_value(text) > 0) {
      assign_typed(word, declaration);
    } else {
      std::vector<Field> fields;
      expand_word(word, fields);
      for (const Field& field : fields) declare(field, declaration);
    }
  }
}

// NAME or NAME=value, already expanded.
void Interpreter::declare(const Field& field, Declaration declaration) {
  const std::string& text = field.text.chars;
  const std::string name = text.substr(0, end_of_name(text, 0));
  if (!name.empty() && char_at(text, name.size()) == '=') {
    assign(name, {{field.text.slice({name.size() + 1, text.size()})}}, field.span, field.span, declaration);
  } else if (!is_variable_name(text)) {
    if (!field.text.known()) lose_track();
  } else if (declaration.local || declaration.opaque) {
    assign(name, {}, field.span, field.span, declaration);
  } else if (declaration.exported) {
    assign(name, look_up(name, field.span), field.span, field.span, declaration);
  }
}

Items Interpreter::array_items(Span list) {
  const std::string_view text = typed({0, list.end});
  std::vector<Field> fields;
  bool indexed = false;
  for (std::size_t at = list.begin; at < list.end;) {
    const std::size_t end = text[at] == '#' ? end_of_line(text, at) : std::min(end_of_word(text, at), list.end);
    if (end > at && text[at] != '#') expand_word({at, end}, fields);
    indexed = indexed || text[at] == '[';
    at = std::max(end, at + 1);
  }
  const bool has_pattern = std::any_of(fields.begin(), fields.end(), [](const Field& field) {
    return field.text.chars.find_first_of("*?{") != std::string::npos;
  });
  if (indexed || has_pattern) return {{TracedText::unknown(mark_at(origin(list)))}, false};
  return *items_of(fields);
}

void Interpreter::assign_typed(Span word, Declaration declaration) {
  const std::string_view text = typed(word);
  const std::string name(text.substr(0, end_of_name(text, 0)));
  const std::size_t start = start_of_value(text);
  const Span value{word.begin + start, word.end};
  const bool is_array = char_at(text, start) == '(' && text.ends_with(')');
  Items items = is_array ? array_items({value.begin + 1, value.end - 1}) : Items{{expand_whole(value).text}};
  if (text[name.size()] == '[') {
    declaration.opaque = true;
  } else if (text[name.size()] == '+') {
    Items whole = look_up(name, origin(word));
    if (!is_array && !whole.values.empty()) {
      whole.values[0].append(items.values[0]);
    } else if (whole.counted) {
      whole.values.insert(whole.values.end(), items.values.begin(), items.values.end());
      whole.counted = items.counted;
    }
    items = std::move(whole);
  }
  assign(name, std::move(items), origin(word), origin(value), declaration);
}

void Interpreter::assign(const std::string& name, Items items, Span span, Span value_span, Declaration declaration) {
  budget_.spend(48);
  const VariablePointer before = state_.find(name);
  if (declaration.local) calls_.back().hidden.try_emplace(name, before);
  if (declaration.opaque) items = {{TracedText::unknown(mark_at(value_span))}, false};
  const bool in_environment = before ? before->assignment.exported : environment_.contains(name) || name == "PATH";
  Assignment assignment{.name = name,
                        .value = trails_.word_of({items.values.empty() ? TracedText() : items.values[0], value_span}),
                        .span = span,
                        .exported = declaration.exported || exports_all_ || in_environment,
                        .always = always(),
                        .for_one_command = declaration.for_one_command,
                        .per_task = context_.per_task && context_.shell > 0,
                        .tested = tested(),
                        .next_command = body_.commands.size()};
  if (!context_.rehearsal && !items.values.empty()) body_.assignments.push_back(assignment);
  state_.set(name, std::make_shared<Variable>(
                       Variable{std::move(assignment), std::move(items.values), items.counted, context_.shell}));
}

void Interpreter::clobber(std::string_view name, Span span) {
  if (is_variable_name(name)) assign(std::string(name), {}, span, span, {.opaque = true});
}

// Any operand that can be a name is taken for one: forgetting too much is safe.
void Interpreter::run_input_builtin(Fields words) {
  const std::string& program = words[0].text.chars;
  if (program == "printf") {
    if (words.size() > 2 && words[1].text.chars == "-v") clobber(words[2].text.chars, words[2].span);
    return;
  }
  if (program == "getopts") {
    clobber("OPTARG", words[0].span);
    words = words.subspan(words.size() > 1 ? 1 : 0);
  }
  for (const Field& word : words.subspan(1)) clobber(word.text.chars, word.span);
}

void Interpreter::run_set(Fields words) {
  if (words[0].text.chars == "shift") {
    const auto count = words.size() > 1 ? parse_integer(words[1].text.chars) : 1;
    const auto& arguments = context_.arguments;
    // A shift inside a branch or loop would be forgotten with its context.
    const bool followed = arguments && count >= 0 && *count <= std::ssize(arguments->values) && !calls_.empty() &&
                          depth_ <= calls_.back().depth && !context_.rehearsal;
    if (!followed) {
      arguments_moved_ = true;
      return;
    }
    budget_.spend(8 * arguments->values.size());
    context_.arguments = std::make_shared<Items>(
        Items{{arguments->values.begin() + *count, arguments->values.end()}, arguments->counted});
    return;
  }
  for (std::size_t at = 1; at < words.size(); ++at) {
    const std::string& word = words[at].text.chars;
    if (word == "--" || !is_any(char_at(word, 0), "-+")) {
      arguments_moved_ = true;
      return;
    }
    const bool named = word.ends_with('o') && ++at < words.size();
    exits_on_error_ = exits_on_error_ || has(word, "e") || (named && words[at].text.chars == "errexit");
    if (has(word, "a") || (named && words[at].text.chars == "allexport")) exports_all_ = word[0] == '-';
  }
}

void Interpreter::run_unset(Fields words) {
  for (const Field& word : words) {
    const std::string& text = word.text.chars;
    if (text == "-f") return;
    const std::string name = text.substr(0, end_of_name(text, 0));
    if (name != text) {
      clobber(name, word.span);
    } else {
      state_.set(name, std::make_shared<Variable>(Variable{.assignment = {.name = name, .span = word.span}}));
    }
  }
}

void Interpreter::run_eval(Fields words) {
  TracedText text = joined_by_spaces(words);
  if (!text.known()) lose_track();
  if (text.chars.find_first_not_of(unknown_text) != std::string::npos) run_text(std::move(text));
}

void Interpreter::run_trap(Fields words) {
  if (!words.empty() && words[0].text.chars == "--") words = words.subspan(1);
  if (words.size() < 2 || words[0].text.chars.starts_with('-')) return;
  const Scope scope(*this);
  context_.shape.in_trap = true;
  context_.shape.always = context_.shape.always && std::any_of(words.begin() + 1, words.end(), [](const Field& signal) {
                            return is_one_of(to_upper(signal.text.chars), {"EXIT", "0"});
                          });
  isolate([&] { run_text(words[0].text); });
}

}  // namespace sbatchlint::shell
