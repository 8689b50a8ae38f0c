#include "tests/support/harness.h"

namespace sbatchlint::test {
namespace {

// Each finding as "rule severity outcome".
std::string verdicts(const std::string& script, const Setup& setup = {}) {
  std::vector<std::string> lines;
  for (const Finding& finding : lint(script, setup)) {
    lines.push_back(strf("{} {} {}", finding.rule, name_of(finding.severity), name_of(finding.outcome)));
  }
  return join(lines, "; ");
}

std::string verdicts_on(std::string_view options, const Setup& setup = {}) {
  return verdicts(strf("#!/bin/bash\n#SBATCH {}\n", options), setup);
}

Setup on_release(std::string_view release) {
  return {.cluster =
              strf("format = 1\nname = \"site\"\nslurm_version = \"{}\"\nplugin_options = [\"x11\"]\n", release)};
}

}  // namespace

TEST_CASE("directive-marker-typo notes a marker written like a shebang") {
  CHECK(RuleTester{"directive-marker-typo"}.reports("#SBATCH -t 5\n#!SBATCH -n 2\n./a\n").severity == Severity::note);
}

TEST_CASE("header: one fault gets one finding, with sbatch's outcome") {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"--mem=4 G", "stray-text error rejected"},
      {"--walltime 10", "unknown-option error rejected"},
      {"--time = 10", "misplaced-equals error rejected"},
      {"-J=x", "misplaced-equals warning fails"},
      {"-mem=4G", "single-dash-option error rejected"},
      {"-exclusive", "single-dash-option warning ignored"},
      {"-J\n#SBATCH -t 10", "missing-value error rejected"},
      {"--job-name\n#SBATCH --time=10", "missing-value warning ignored"},
      {"\u2013gres=gpu:1\n#SBATCH --mem-per-gpu=8G", "pasted-character error rejected"},
      {"-J \u201Cmy job\u201D", "pasted-character error rejected"},
      {"--gres=gpu:$N", "variable-in-directive error rejected"},
      {"-o $HOME/x", "variable-in-directive warning fails"},
      {"-N {{ n }}\n#SBATCH -t {{ t }}", "unfilled-template error rejected"},
      {"-p <partition>", "unfilled-template warning fails"},
      {"--mail-user=<id>@example.org", "unfilled-template note fails"},
      {"--gres=GPU:1", "malformed-gres error rejected"},
      {"--mem=4G\n#SBATCH hetjob\n#SBATCH --mem-per-cpu=1G", "conflicting-options error rejected"},
      {"--array=1-2\n#SBATCH hetjob", "conflicting-options error rejected"},
      {"-N 4 -n 2", "task-counts-disagree warning ignored"},
      {"-t 2:00", "time-format note fails"},
  };
  for (const auto& [options, expected] : cases) {
    INFO(options);
    CHECK(verdicts_on(options) == expected);
  }
  CHECK(verdicts_on("-p <partition>", {.cluster = "sagehen"}) == "unfilled-template error rejected");
}

TEST_CASE("header: look-alikes are left alone") {
  for (const std::string_view options :
       {"--out=a --err=b", "--time 10 # it's $5 \u2013 or <so>", "-t 30:00", "-t 1-12", "-J a\u2013b", "-J run__a__b",
        "--comment='$x <y>'", "-t 5\n##SBATCH -t 6", "-t 5 -t 5", "-N 2 -n 3 --ntasks-per-node=2",
        "--mem-per-cpu=1G\n#SBATCH hetjob\n#SBATCH --mem=4G", "-t 5\n#sbatch --hold job.sh"}) {
    INFO(options);
    CHECK(verdicts_on(options).empty());
  }
}

TEST_CASE("header: the cluster's release and plug-ins decide") {
  CHECK(verdicts_on("--segment=1") == "unknown-option warning rejected");
  CHECK(verdicts_on("--segment=1", on_release("23.11")) == "unknown-option error rejected");
  CHECK(verdicts_on("--segment=1", on_release("24.05")).empty());
  CHECK(verdicts_on("--exclusive --oversubscribe") == "conflicting-options warning rejected");
  CHECK(verdicts_on("--exclusive --oversubscribe", on_release("22.05")).empty());
  CHECK(verdicts_on("--x11", on_release("24.05")).empty());
  CHECK(verdicts_on("--image=a", on_release("24.05")) == "unknown-option error rejected");
}

TEST_CASE("header: the command line overrides directives") {
  const Job job = analyse("#!/bin/bash\n#SBATCH -t 10 -c 2\n", {.arguments = "-t 1:00:00 job.sh -c 8"});
  CHECK(job.request().time_limit.or_default(0) == 60);
  CHECK(job.request().time_limit.origin().kind == Origin::Kind::command_line);
  CHECK(job.request().cpus_per_task.or_default(0) == 2);
}

TEST_CASE("header: a fault of the file does not cascade") {
  CHECK(verdicts("\xEF\xBB\xBF#!/bin/bash\n#SBATCH -t 5\n") == "byte-order-mark error rejected");
  CHECK(verdicts("#!/bin/bash\r\n#SBATCH -t 5\r\n\r\n#SBATCH -n 1\r\n") == "crlf error rejected");
  CHECK(verdicts("{% extends 'base' %}\n#SBATCH -t {{ t }}\n") == "unfilled-template error rejected");
}

TEST_CASE("header: fixes") {
  RuleTester("pasted-character").fixes("#SBATCH \u2013time=5 \u2013o\u00A0x\n", "#SBATCH --time=5 -o x\n");
  RuleTester("bad-value").fixes("#SBATCH -t 1h30m --mem=2.5G\n", "#SBATCH -t 01:30:00 --mem=2560M\n");
  RuleTester("stray-text").fixes("#SBATCH --exclusive user\n", "#SBATCH --exclusive=user\n");
  RuleTester("malformed-gres").fixes("#SBATCH --gres=gpu:1:a100\n", "#SBATCH --gres=gpu:a100:1\n");
  RuleTester("directive-after-command").fixes("set -e\n#SBATCH -t 5\nls\n", "#SBATCH -t 5\nset -e\nls\n");
}

TEST_CASE("directive-after-command: text for another script is not late") {
  const RuleTester rule("directive-after-command");
  rule.accepts("cat <<-'END' >job.sh\n#SBATCH -t 5\n\tEND\n");
  rule.accepts("echo \"#!/bin/bash\n#SBATCH -t 5\n\" >job.sh\n");
  rule.accepts("job=\"$(cat <<END\n\"\n#SBATCH -t 5\nEND\n)\"\n");
  rule.accepts("#!/usr/bin/env python3\njob = '''it's\n#SBATCH -t 5\n'''\n");
  rule.reports("cat <<END\nit's\nEND\necho $((1 << 2)) # it's\n#SBATCH -t 5\n");
}

TEST_CASE("header: no nodes at all") {
  CHECK(verdicts_on("-N 0") == "bad-value error rejected");
  CHECK(verdicts_on("-N 0 -n 4", on_release("22.05")) == "bad-value error rejected");
  CHECK(verdicts_on("-N 0 -n 4", on_release("26.05")).empty());
  CHECK(verdicts_on("-N 0 --hold").empty());
  CHECK(verdicts_on("-N 0-2").empty());
}

TEST_CASE("header: a plug-in's option is a warning, or a note when the script uses the plug-in") {
  CHECK(verdicts_on("--image=docker:lab/tools") == "plugin-option warning rejected");
  CHECK(verdicts_on("--container-image lab.sqsh") == "plugin-option warning rejected");
  CHECK(verdicts_on("--image=docker:lab/tools\nsrun shifter ./a") == "plugin-option note rejected");
  CHECK(verdicts_on("--image=docker:lab/tools\nmy-launcher /usr/bin/shifter ./a") == "plugin-option note rejected");
  CHECK(verdicts_on("--image=docker:lab/tools\n# not for shifter\n./phase_shifter") ==
        "plugin-option warning rejected");
}

TEST_CASE("overridden-option: a huge value is not quoted at each repeat") {
  const RuleTester rule{"overridden-option"};
  CHECK(rule.reports("#SBATCH -J a\n#SBATCH -J b\n").consequence == "the job gets --job-name=b");
  CHECK(rule.reports("#SBATCH --comment=a\n#SBATCH --comment=" + std::string(1001, 'b') + "\n").consequence ==
        "the job gets the later --comment");
}

TEST_CASE("header: what may well be meant is only a note") {
  CHECK(verdicts_on("--gpus=2 -t 10:00") == "time-format note fails");
  CHECK(verdicts_on("--mem=64G -t 120:00") == "time-format note fails");
  CHECK(verdicts_on("--gpus=2 -t 24") == "time-format note fails");
  CHECK(verdicts_on("--gpus=2 -t 30:00").empty());
}

TEST_CASE("header: ~ in a path is not expanded") {
  for (const char* option : {"-o ~/a.log", "--error=~/a.log", "-D ~/run"}) {
    CHECK(verdicts_on(option).starts_with("variable-in-directive warning"));
  }
  CHECK(verdicts_on("-o a.log~ -J ~/x").empty());
}

}  // namespace sbatchlint::test
