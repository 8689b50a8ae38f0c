#include "linter/model/rule.h"

namespace sbatchlint::rules::lsf_unsupported {
namespace {

void check(const Job& job, Findings& out) {
  if (job.header.scheduler != Scheduler::lsf) return;
  out.add(job.header.first_directive, "this script is written for LSF, which is not supported yet")
      .leads_to("nothing in it was checked")
      .advise("to run it under Slurm, rewrite its #BSUB lines as #SBATCH lines");
}

}  // namespace

extern const Rule rule{.name = "lsf-unsupported", .severity = Severity::note, .outcome = Outcome::ignored, .check = check};

}  // namespace sbatchlint::rules::lsf_unsupported
