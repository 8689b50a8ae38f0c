#include "linter/lsf/options.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "linter/base/text.h"

namespace sbatchlint::lsf {
namespace {

// The options of LSF 10.1.
constexpr std::pair<Option::Takes, std::string_view> option_names[] = {
    {Option::Takes::nothing,
     "-ar -B -datachk -H -h -hl -I -Ip -Is -IS -ISp -ISs -IX -K -N -Ne -r -rn -ti -tty -ul -V -x -XF -Zs"},
    {Option::Takes::value,
     "-b -C -c -clusters -cwd -D -datagrp -e -eo -eptl -F -freq -G -g -gpu -hostfile -i -is -J -k -L -Lp -M -m -mig "
     "-n -network -notify -o -oo -outdir -P -p -ptl -Q -q -S -s -sla -sp -stage -T -t -U -u -v -W -w -wa -We -wt"},
    // Those of IBM's CSM systems.
    {Option::Takes::value, "-cn_cu -cn_mem -core_isolation -csm -jsm -ln_mem -ln_slots -nnodes -smt -step_cgroup"},
    {Option::Takes::values, "-a -alloc_flags -data -R"},
    {Option::Takes::command, "-E -env -Ep -ext -f -Jd -rnc"},
    {Option::Takes::profile, "-app -jsdl -jsdl_strict -json -pack -yaml"},
};

}  // namespace

std::span<const Option> bsub_options() {
  static const std::vector<Option> options = [] {
    std::vector<Option> all;
    for (const auto& [takes, names] : option_names) {
      for (const std::string_view name : split_words(names)) all.push_back({name, takes});
    }
    return all;
  }();
  return options;
}

const Option* bsub_option(std::string_view name) {
  const auto options = bsub_options();
  const auto found = std::ranges::find(options, name, &Option::name);
  return found == options.end() ? nullptr : &*found;
}

}  // namespace sbatchlint::lsf
