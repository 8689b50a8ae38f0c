#include "linter/base/hostlist.h"

#include <algorithm>
#include <optional>
#include <tuple>

#include "linter/base/format.h"
#include "linter/base/text.h"

namespace sbatchlint {
namespace {

using HostRun = HostList::Run;

constexpr int most_host_digits = 18;
constexpr std::size_t longest_host_name = 255;
constexpr std::size_t most_host_runs = std::size_t{1} << 17;

struct HostNumbers {
  int digits;
  Count first;
  Count last;
};

// Literal text, then the numbers of the brackets that follow it.
struct HostPart {
  std::string_view text;
  std::vector<HostNumbers> numbers;
};

Count host_number_ceiling(int digits) {
  Count ceiling = 1;
  while (digits-- > 0) ceiling *= 10;
  return ceiling;
}

std::string host_number(Count number, int digits) { return digits == 0 ? "" : strf("{:0{}}", number, digits); }
auto host_family(const HostRun& run) { return std::tie(run.prefix, run.suffix, run.digits); }
bool ends_before(const HostRun& a, const HostRun& b) {
  return host_family(a) == host_family(b) ? a.last < b.first : host_family(a) < host_family(b);
}

// The first number of a range sets its padding. The range is cut wherever its numbers gain a digit.
Result<std::vector<HostNumbers>> read_host_numbers(std::string_view text) {
  std::vector<HostNumbers> numbers;
  for (const std::string_view range : split(text, ',')) {
    const auto ends = split(range, '-');
    if (ends.empty() || ends.size() > 2 || !all_digits(ends.front()) || !all_digits(ends.back())) {
      return Error{strf("\"{}\" is neither a number nor a range such as 01-04", range)};
    }
    if (std::max(ends.front().size(), ends.back().size()) > most_host_digits) {
      return Error{strf("the number in \"{}\" is too long", range)};
    }
    Count first = parse_integer(ends.front()).value_or(0);
    const Count last = parse_integer(ends.back()).value_or(0);
    if (first > last) return Error{strf("the range {} runs backwards", range)};
    for (int digits = static_cast<int>(ends.front().size()); first <= last; ++digits) {
      numbers.push_back({digits, first, std::min(last, host_number_ceiling(digits) - 1)});
      first = numbers.back().last + 1;
    }
  }
  return numbers;
}

// Takes one name or pattern off the front of `text`. Its last part has no numbers.
Result<std::vector<HostPart>> take_host_pattern(std::string_view& text) {
  std::vector<HostPart> parts;
  for (std::size_t length = 0;;) {
    const std::size_t end = std::min(text.find_first_of("[], \t\r\n"), text.size());
    parts.push_back({text.substr(0, end)});
    length += end + 1;
    if (length > longest_host_name) return Error{"a host name is too long"};
    const char next = end < text.size() ? text[end] : ',';
    text.remove_prefix(std::min(end + 1, text.size()));
    if (next == ']') return Error{"a ] has no [ before it"};
    if (next != '[') return parts;

    const std::size_t close = text.find(']');
    if (close == std::string_view::npos) return Error{"a [ is never closed"};
    auto numbers = read_host_numbers(text.substr(0, close));
    if (!numbers) return numbers.error();
    parts.back().numbers = std::move(*numbers);
    text.remove_prefix(close + 1);
  }
}

// Digits that end the prefix belong to the number, so that n1[0-5] and n[10-15] are the same run.
HostRun host_run(std::string prefix, HostNumbers numbers, std::string_view suffix) {
  while (!prefix.empty() && is_digit(prefix.back()) && numbers.digits < most_host_digits) {
    const Count step = (prefix.back() - '0') * host_number_ceiling(numbers.digits);
    numbers = {numbers.digits + 1, numbers.first + step, numbers.last + step};
    prefix.pop_back();
  }
  return {std::move(prefix), std::string(suffix), numbers.digits, numbers.first, numbers.last};
}

HostRun single_host(std::string_view name) {
  const std::size_t last_digit = name.find_last_of("0123456789");
  const std::size_t end = last_digit == std::string_view::npos ? name.size() : last_digit + 1;
  return host_run(std::string(name.substr(0, end)), {0, 0, 0}, name.substr(end));
}

// Spells out every bracket group but the one that holds a name's last number. False when that takes too many runs.
bool add_host_runs(const std::vector<HostPart>& parts, std::size_t index, std::string start,
                   std::vector<HostRun>& runs) {
  start += parts[index].text;
  if (index + 1 == parts.size()) runs.push_back(single_host(start));
  const std::string_view suffix = parts.back().text;
  const bool is_last_number = index + 2 == parts.size() && std::none_of(suffix.begin(), suffix.end(), is_digit);
  for (const HostNumbers& numbers : parts[index].numbers) {
    if (is_last_number) {
      runs.push_back(host_run(start, numbers, suffix));
      continue;
    }
    for (Count number = numbers.first; number <= numbers.last; ++number) {
      if (!add_host_runs(parts, index + 1, start + host_number(number, numbers.digits), runs)) return false;
    }
  }
  return runs.size() <= most_host_runs;
}

// "01-04,07" for runs that share a prefix and a suffix.
std::string host_ranges(std::vector<HostRun>::const_iterator run, std::vector<HostRun>::const_iterator end) {
  std::vector<std::string> ranges;
  for (; run != end; ++run) {
    const std::string first = host_number(run->first, run->digits);
    const auto gains_a_digit = [](const HostRun& a, const HostRun& b) {
      return b.digits == a.digits + 1 && b.first == a.last + 1 && b.first == host_number_ceiling(a.digits);
    };
    while (run + 1 != end && gains_a_digit(*run, *(run + 1))) ++run;
    const std::string last = host_number(run->last, run->digits);
    ranges.push_back(first == last ? first : strf("{}-{}", first, last));
  }
  return join(ranges, ",");
}

}  // namespace

Result<HostList> HostList::parse(std::string_view text) {
  std::vector<Run> runs;
  while (!text.empty()) {
    const auto parts = take_host_pattern(text);
    if (!parts) return parts.error();
    if (parts->size() == 1 && parts->front().text.empty()) continue;
    if (!add_host_runs(*parts, 0, "", runs)) return Error{"the list names too many hosts"};
  }
  return from_runs(std::move(runs));
}

HostList HostList::from_runs(std::vector<Run> runs) {
  std::sort(runs.begin(), runs.end(), [](const Run& a, const Run& b) {
    return host_family(a) == host_family(b) ? a.first < b.first : host_family(a) < host_family(b);
  });
  HostList list;
  for (Run& run : runs) {
    Run* previous = list.empty() ? nullptr : &list.runs_.back();
    if (previous && host_family(*previous) == host_family(run) && run.first <= previous->last + 1) {
      previous->last = std::max(previous->last, run.last);
    } else {
      list.runs_.push_back(std::move(run));
    }
  }
  return list;
}

Count HostList::count() const {
  Count total = 0;
  for (const Run& run : runs_) total = times(total + run.last - run.first + 1, 1);
  return total;
}

bool HostList::contains(std::string_view host) const {
  return std::binary_search(runs_.begin(), runs_.end(), single_host(host), ends_before);
}

HostList HostList::intersection(const HostList& other) const { return without(without(other)); }

HostList HostList::without(const HostList& other) const {
  HostList rest;
  for (Run run : runs_) {
    auto cut = std::lower_bound(other.runs_.begin(), other.runs_.end(), run, ends_before);
    for (; cut != other.runs_.end() && !ends_before(run, *cut); ++cut) {
      if (cut->first > run.first) rest.runs_.push_back({run.prefix, run.suffix, run.digits, run.first, cut->first - 1});
      run.first = cut->last + 1;
    }
    if (run.first <= run.last) rest.runs_.push_back(std::move(run));
  }
  return rest;
}

HostList HostList::united_with(const HostList& other) const {
  std::vector<Run> runs = runs_;
  runs.insert(runs.end(), other.runs_.begin(), other.runs_.end());
  return from_runs(std::move(runs));
}

std::vector<std::string> HostList::names() const {
  std::vector<std::string> names;
  for (const Run& run : runs_) {
    for (Count number = run.first; number <= run.last; ++number) {
      names.push_back(run.prefix + host_number(number, run.digits) + run.suffix);
    }
  }
  return names;
}

std::string HostList::text() const {
  std::vector<std::string> patterns;
  for (auto run = runs_.begin(); run != runs_.end();) {
    const auto end = std::find_if(run + 1, runs_.end(), [&](const Run& next) {
      return run->digits == 0 || next.prefix != run->prefix || next.suffix != run->suffix;
    });
    const std::string ranges = host_ranges(run, end);
    const bool single = ranges.empty() || all_digits(ranges);
    patterns.push_back(run->prefix + (single ? ranges : "[" + ranges + "]") + run->suffix);
    run = end;
  }
  return join(patterns, ",");
}

}  // namespace sbatchlint
