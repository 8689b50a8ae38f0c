#include "linter/advise/usage/gpu_table.h"

#include <algorithm>

#include "linter/advise/usage/figures.h"
#include "linter/base/text.h"

namespace sbatchlint::advise {
namespace {

constexpr std::string_view memory_column = "memory.used";
constexpr std::string_view busy_column = "utilization.gpu";

std::vector<std::string> csv_cells(std::string_view line) {
  std::vector<std::string> cells;
  for (const std::string_view cell : split(line, ',')) {
    cells.push_back(to_lower(trim(cell)));
    std::erase(cells.back(), '"');
  }
  return cells;
}

// "96 %", "30720 mib" or "30720". Nothing for words such as [N/A].
std::optional<Count> reading(std::string_view cell, std::string_view unit) {
  if (cell.ends_with(unit)) cell = trim(cell.substr(0, cell.size() - unit.size()));
  return cell == "0" ? 0 : positive_count(cell);
}

bool names_a_card(std::string_view column) {
  return is_one_of(column, {"index", "uuid", "gpu_uuid", "pci.bus_id", "gpu_bus_id", "serial", "gpu_serial"});
}

}  // namespace

std::optional<GpuTable> GpuTable::under(std::string_view line) {
  constexpr std::string_view option = "--query-gpu";
  if (const auto at = line.find(option); at != std::string_view::npos) {
    const auto words = split_words(line.substr(at + option.size()), "= '\"");
    line = words.empty() ? "" : words.front();
  }
  GpuTable table;
  for (const std::string& cell : csv_cells(line)) {
    table.columns_.emplace_back(trim(std::string_view(cell).substr(0, cell.find('['))));
  }
  const bool useful = contains(table.columns_, memory_column) || contains(table.columns_, busy_column);
  return useful ? std::optional(table) : std::nullopt;
}

std::optional<GpuTable> GpuTable::like(std::string_view row) {
  const auto cells = csv_cells(row);
  GpuTable table;
  table.columns_.resize(cells.size());
  std::vector<std::size_t> sizes, shares, numbers;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i].ends_with("mib") && reading(cells[i], "mib")) sizes.push_back(i);
    if (cells[i].ends_with('%') && reading(cells[i], "%")) shares.push_back(i);
    if (all_digits(cells[i])) numbers.push_back(i);
  }
  // Two sizes are the memory in use and the card's total. One alone could be either.
  if (sizes.size() != 2) return std::nullopt;
  const bool used_first = reading(cells[sizes[0]], "mib") <= reading(cells[sizes[1]], "mib");
  table.columns_[sizes[used_first ? 0 : 1]] = memory_column;
  if (shares.size() == 1) table.columns_[shares[0]] = busy_column;
  // A bare number after the readings is more likely a temperature.
  if (!numbers.empty() && numbers[0] < std::min(sizes[0], shares.empty() ? sizes[0] : shares[0])) {
    table.columns_[numbers[0]] = "index";
  }
  return table;
}

std::optional<Error> GpuTable::read(std::string_view line) {
  const auto cells = csv_cells(line);
  // A log's last row is often cut off when the job ends.
  if (cells.size() != columns_.size()) return std::nullopt;
  std::string name;
  CardUsage sample;
  bool bracketed = false;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (names_a_card(columns_[i])) name += cells[i] + ",";
    if (columns_[i] == memory_column) sample.memory = reading(cells[i], "mib");
    if (columns_[i] == busy_column) sample.busy_percent = reading(cells[i], "%");
    bracketed = bracketed || (cells[i].starts_with('[') && cells[i].ends_with(']'));
  }
  if (!sample.memory && !sample.busy_percent && !bracketed) return std::nullopt;
  if (sample.busy_percent > 100)
    return Error{"utilization.gpu is above 100% here, so the row does not match its header"};

  log_.tells_cards_apart = !name.empty();
  const auto [entry, is_new] = card_numbers_.emplace(name, log_.cards.size());
  if (is_new) log_.cards.emplace_back();
  CardUsage& card = log_.cards[entry->second];
  card.memory = std::max(card.memory, sample.memory);
  card.busy_percent = std::max(card.busy_percent, sample.busy_percent);
  return std::nullopt;
}

}  // namespace sbatchlint::advise
