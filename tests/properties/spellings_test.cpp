#include <map>
#include <set>

#include "linter/engine/analyse.h"
#include "rules/registry.h"
#include "tests/cluster/invented.h"
#include "tests/support/harness.h"

namespace sbatchlint::test::spellings {
namespace {

using invented::Dice;
using invented::Option;

// Each abbreviation is the start of one option alone, in every release.
const std::map<std::string, std::vector<std::string>> other_names{
    {"--partition", {"-p", "--part"}},
    {"--time", {"-t"}},
    {"--nodes", {"-N"}},
    {"--ntasks", {"-n"}},
    {"--ntasks-per-node", {"--ntasks-per-n", "--tasks-per-node"}},
    {"--cpus-per-task", {"-c", "--cpus-per-t"}},
    {"--cpus-per-gpu", {"--cpus-per-g"}},
    {"--gpus", {"-G"}},
    {"--gpus-per-node", {"--gpus-per-n"}},
    {"--mem-per-cpu", {"--mem-per-c"}},
    {"--mem-per-gpu", {"--mem-per-g"}},
    {"--constraint", {"-C", "--constr"}},
    {"--nodelist", {"-w", "--nodel"}},
    {"--exclude", {"-x", "--exclud"}},
    {"--exclusive", {"--exclus"}},
    {"--threads-per-core", {"--threads"}},
};

std::vector<std::string> sizes_equal_to(MiB size) {
  return {strf("{}", size),        strf("{}M", size),       strf("{}mb", size),      strf("{}K", size * 1024),
          strf("{}G", size / gib), strf("{}g", size / gib), strf("{}GB", size / gib)};
}

std::vector<std::string> times_equal_to(Minutes time) {
  const Count hours = time / 60;
  std::vector<std::string> forms{strf("{}", time),
                                 strf("{}:00", time),
                                 strf("{}:01", time - 1),  // seconds round up
                                 strf("{:02}:{:02}:00", hours, time % 60),
                                 strf("{}-{}:{}", hours / 24, hours % 24, time % 60),
                                 strf("{}-{:02}:{:02}:00", hours / 24, hours % 24, time % 60)};
  if (time % 60 == 0) forms.push_back(strf("{}-{}", hours / 24, hours % 24));
  return forms;
}

std::string respelt_value(Dice& dice, const Option& option) {
  const std::optional<Count> number = parse_integer(option.value);
  if (number && option.name.starts_with("--mem")) return dice.pick(sizes_equal_to(*number));
  if (number && option.name == "--time") return dice.pick(times_equal_to(*number));
  if (option.name == "--gres" && option.value.ends_with(":1") && dice.one_in(2)) {
    return option.value.substr(0, option.value.size() - 2);
  }
  return option.value;
}

std::string respelt(Dice& dice, const Option& option, bool for_shell) {
  const auto others = other_names.find(option.name);
  std::string name = others == other_names.end() || dice.one_in(3) ? option.name : dice.pick(others->second);
  if (option.value.empty()) return name;
  const std::string value = respelt_value(dice, option);
  const std::string quote = for_shell ? "'" : dice.pick<std::string>({"", "", "'", "\""});
  const std::string joint = dice.one_in(2) ? " " : (name.starts_with("--") ? "=" : "");
  return strf("{}{}{}{}{}", name, joint, quote, value, quote);
}

struct Submission {
  std::string script;
  std::string arguments;
};

// The options in another order and other words, on any number of lines, and some or all on the command line.
Submission resubmitted(Dice& dice, invented::Options options) {
  for (std::size_t left = options.size(); left > 1; --left) std::swap(options[left - 1], options[dice.below(left)]);
  const auto thirds_as_arguments = static_cast<std::size_t>(dice.one_of({0, 0, 1, 3}));
  Submission submission{.script = "#!/bin/bash"};
  for (const Option& option : options) {
    if (dice.below(3) < thirds_as_arguments) {
      submission.arguments += " " + respelt(dice, option, true);
      continue;
    }
    submission.script += !has(submission.script, "#SBATCH") || dice.one_in(2) ? "\n#SBATCH " : " ";
    submission.script += respelt(dice, option, false);
  }
  submission.script += "\nsrun ./program\n";
  return submission;
}

// What stops the job, what the scheduler records, and where the job can land.
std::string verdict_on(const Submission& submission, const std::string& profile) {
  const Job job = analyse(submission.script, {.cluster = profile, .arguments = submission.arguments});
  std::set<std::string> stops;
  for (const Finding& finding : run_rules(job, all_rules())) {
    if (finding.outcome == Outcome::rejected) stops.insert(strf("refused by {}", finding.rule));
    if (finding.outcome == Outcome::never_starts) stops.insert(strf("held by {}", finding.rule));
  }
  std::string verdict = stops.empty() ? "runs" : join({stops.begin(), stops.end()}, ", ");
  const EffectiveRequest& recorded = job.placement().effective;
  for (const auto& amount : {recorded.time_limit, recorded.nodes_min, recorded.tasks, recorded.cpus_per_task,
                             recorded.memory_per_node, recorded.memory_per_cpu, recorded.gpus_per_node}) {
    verdict += amount ? strf(" {}", *amount) : " -";
  }
  for (const GroupFit& group : job.placement().groups) verdict += group.fit == Fit::does_not_fit ? " no" : " yes";
  return verdict;
}

TEST_CASE("property: equivalent spellings of a request get the same verdict") {
  constexpr int jobs = 150;
  Dice dice(3);
  invented::Site site;
  int running = 0;
  for (int job = 0; job < jobs; ++job) {
    if (job % 10 == 0) site = invented::site(dice);
    const std::string profile = site.profile();
    const invented::Options options = invented::request(dice, site);
    const std::string script = invented::script_of(options);
    const std::string expected = verdict_on({script, ""}, profile);
    if (expected.starts_with("runs")) ++running;
    for (int spelling = 0; spelling < 2; ++spelling) {
      const Submission other = resubmitted(dice, options);
      INFO(profile << script << "respelt as\n" << other.script << "with" << other.arguments);
      REQUIRE(verdict_on(other, profile) == expected);
    }
  }
  CHECK(running > jobs / 4);
  CHECK(running < jobs * 3 / 4);
}

}  // namespace
}  // namespace sbatchlint::test::spellings
