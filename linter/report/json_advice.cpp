#include "linter/advise/card_fit.h"
#include "linter/report/advice.h"
#include "linter/report/json.h"

namespace sbatchlint::report {
namespace {

Json estimate_as_json(const advise::Estimate& estimate) {
  Json terms = Json::array();
  for (const advise::MemoryTerm& term : estimate.terms) {
    terms.push_back({{"name", term.name}, {"low_mb", term.low}, {"high_mb", term.high}, {"basis", term.basis}});
  }
  return {{"low_mb", estimate.low}, {"high_mb", estimate.high}, {"terms", terms}};
}

Json choice_as_json(const advise::Choice& choice) {
  return {{"gpu", choice.card().name},
          {"count", choice.count()},
          {"fit", advise::name_of(choice.fit)},
          {"directives", choice.offer.wording.directives},
          {"reasons", choice.reasons},
          {"memory_mb", or_null(choice.card().memory)},
          {"nodes", choice.offer.allocation.nodes}};
}

}  // namespace

std::string advice_as_json(const advise::Advice& advice, const advise::Estimate* estimate) {
  Json choices = Json::array();
  for (const advise::Choice& choice : advice.choices) choices.push_back(choice_as_json(choice));
  return dump({{"version", 1},
               {"cluster", advice.cluster->name},
               {"need_mb", advice.need.memory},
               {"headroom_percent", advise::headroom_percent},
               {"estimate", estimate ? estimate_as_json(*estimate) : Json()},
               {"choices", choices},
               {"notes", advice.notes}}) +
         "\n";
}

}  // namespace sbatchlint::report
