#include "linter/advise/card_fit.h"
#include "linter/base/format.h"
#include "linter/base/utf8.h"
#include "linter/report/advice.h"

namespace sbatchlint::report {
namespace {

std::string sum_row(std::string_view name, MiB low, MiB high, std::string_view basis) {
  const auto gigabytes = [](MiB size) { return static_cast<double>(size) / static_cast<double>(gib); };
  return strf("  {:<12}{:>7.1f} to {:>6.1f} GB{}{}\n", name, gigabytes(low), gigabytes(high), basis.empty() ? "" : "  ",
              basis);
}

std::string estimate_as_text(const advise::Estimate& estimate) {
  std::string text = printable(estimate.subject) + "\n";
  for (const advise::MemoryTerm& term : estimate.terms) text += sum_row(term.name, term.low, term.high, term.basis);
  text += sum_row("sum", estimate.leanest, estimate.high, "");
  return text + strf("Expect {} to {}{}. The choice below is for the top; measure a run to do better.\n\n",
                     size_in_words(estimate.low), size_in_words(estimate.high),
                     estimate.low > estimate.leanest ? ", or less with every saving at once" : "");
}

// The directives start in the first column, where the scheduler needs them.
std::string choice_as_text(const advise::Choice& choice, std::size_t place) {
  const GpuType& card = choice.card();
  std::string text = strf("\n{}. {} x {} ({}{}): {}\n", place, choice.count(), printable(card.name),
                          card.model ? printable(card.model->label) + ", " : "", size_in_words(card.memory.value_or(0)),
                          advise::name_of(choice.fit));
  for (const std::string& reason : choice.reasons) text += strf("   - {}\n", printable(reason));
  for (const std::string& line : choice.offer.wording.directives) text += printable(line) + "\n";
  return text;
}

}  // namespace

std::string advice_as_text(const advise::Advice& advice, const advise::Estimate* estimate) {
  std::string text = estimate ? estimate_as_text(*estimate) : "";
  text += strf("{} of GPU memory on {}; with {}% headroom, {}.\n", size_in_words(advice.need.memory),
               printable(advice.cluster->name), advise::headroom_percent,
               size_in_words(advise::with_headroom(advice.need.memory)));
  for (const std::string& note : advice.notes) text += printable(note) + "\n";
  for (std::size_t index = 0; index < advice.choices.size(); ++index)
    text += choice_as_text(advice.choices[index], index + 1);
  return text;
}

}  // namespace sbatchlint::report
