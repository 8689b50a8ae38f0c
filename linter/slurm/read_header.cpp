#include "linter/slurm/read_header.h"

namespace sbatchlint::slurm {

Header read_header(const Source&, const Cluster*, std::string_view) { return {}; }

}  // namespace sbatchlint::slurm
