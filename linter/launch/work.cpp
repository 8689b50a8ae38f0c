#include "linter/launch/work.h"

#include <algorithm>

#include "linter/base/text.h"
#include "linter/launch/step.h"

namespace sbatchlint::launch {
namespace {

constexpr std::string_view housekeeping =
    ": . [ [[ alias awk basename break cat cd chgrp chmod conda continue cp cut date deactivate df diff dirname du "
    "echo env eval exit export false find free getopts git grep gunzip gzip head hostname id kill ldd let ln ls lscpu "
    "mail mamba micromamba mkdir mktemp ml module mv nproc nvidia-smi pip pip3 popd printenv printf pushd pwd read "
    "readlink realpath return rm rmdir rsync sacct scontrol sed seff seq set shift shopt sinfo sleep sort source "
    "spack squeue sstat tail tar tee test time touch tr trap true type ulimit umask uname uniq unset unzip wait wc "
    "wget curl which whoami sbatch bsub qsub scancel bjobs gcc g++ gfortran icc ifort nvcc mpicc mpicxx mpic++ mpif90 "
    "cmake activate virtualenv clinfo rocminfo rocm-smi";

// Programs that start their own ranks or workers on the job's nodes.
constexpr std::string_view self_launching =
    "ssh pdsh clush parallel charmrun horovodrun deepspeed ray dask flux orca g09 g16 molpro qchem rungms abaqus "
    "fluent comsol starccm+ cfx5solve matlab nextflow snakemake paramrun disBatch spark-submit sbcast salloc ctest "
    "pam lsrun lsgrun mpprun runexe poe mpirun_rsh oshrun upcxx-run cafrun";

bool mentions_other_nodes(const Word& word) {
  const std::string text = to_lower(word.text);
  for (const std::string_view sign : {"srun", "mpirun", "mpiexec", "hostfile", "machinefile", "nodefile", "launcher"}) {
    if (has(text, sign)) return true;
  }
  return text == "-np" || text.starts_with("np=") || contains(word.variables, "LSB_HOSTS") ||
         contains(word.variables, "LSB_MCPU_HOSTS") || contains(word.variables, "LSB_DJOB_HOSTFILE");
}

bool may_reach_other_nodes(const Command& command) {
  const std::string_view name = command.name();
  if (task_launcher_of(command) || is_task_launcher(name) || is_listed(name, self_launching)) return true;
  if (name == "scontrol" && !command.in_substitution && has(command.words.back().symbolic(), "NODELIST")) return true;
  if (!does_work(command)) return false;
  return name.empty() || name.starts_with("ansys") || runs_shell_script(command) ||
         (command.heredoc && mentions_other_nodes(command.heredoc->text)) ||
         std::any_of(command.words.begin(), command.words.end(), mentions_other_nodes);
}

// Such as ASE_VASP_COMMAND="srun vasp_std".
bool hands_on_a_launcher(const Assignment& assignment) {
  return assignment.exported && mentions_other_nodes(assignment.value);
}

}  // namespace

bool does_work(const Command& command) {
  if (command.in_substitution || command.in_trap || is_listed(command.name(), housekeeping)) return false;
  return command.words.size() != 2 || !is_listed(command.words[1].text, "--version -V --help");
}

bool runs_shell_script(const Command& command) {
  const std::string_view program = command.words.front().text;
  return is_listed(command.name(), "sh bash zsh ksh csh tcsh") || program.ends_with(".sh") ||
         program.ends_with(".bash") || program.ends_with(".csh");
}

std::vector<const Command*> work_confined_to_one_node(const Body& body) {
  std::vector<const Command*> work;
  if (!body.complete_but_for_sources ||
      std::any_of(body.commands.begin(), body.commands.end(), may_reach_other_nodes) ||
      std::any_of(body.assignments.begin(), body.assignments.end(), hands_on_a_launcher)) {
    return work;
  }
  for (const Command& command : body.commands) {
    if (does_work(command)) work.push_back(&command);
  }
  return work;
}

}  // namespace sbatchlint::launch
