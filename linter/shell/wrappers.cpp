#include "linter/shell/wrappers.h"

#include <algorithm>
#include <unordered_map>

#include "linter/base/text.h"
#include "linter/model/options.h"
#include "linter/shell/lexis.h"

namespace sbatchlint::shell {
namespace {

// Each list is separated by spaces.
struct WrapperSyntax {
  std::string_view names;
  WrapperKind kind = WrapperKind::plain;
  std::string_view verbs;         // one of these must be its first operand
  std::string_view with_value;    // options that take the next word
  std::string_view with_pair;     // options that take the next two
  std::string_view runs_nothing;  // options after which no command is run
  bool getopt = true;             // short options can be bundled, and long ones abbreviated
};

constexpr WrapperSyntax wrapper_table[] = {
    {.names = "srun",
     .kind = WrapperKind::launcher,
     .with_value =
         "-A -b -B -c -C -d -D -e -G -i -J -L -m -M -n -N -o -p -q -r -S -t -T -w -W -x --account --acctg-freq --bb "
         "--bbf --begin --bcast-exclude --chdir --clusters --cluster-constraint --comment --constraint --container "
         "--container-id --container-image --container-mounts --container-name --container-workdir --container-env "
         "--container-save --core-spec --cores-per-socket --cpu-bind --cpu_bind --cpu-freq --cpus-per-gpu "
         "--cpus-per-task --deadline --delay-boot --dependency --distribution --environment --epilog --error "
         "--exclude --export --extra --extra-node-info --gid --gpu-bind --gpu-freq --gpus --gpus-per-node "
         "--gpus-per-socket --gpus-per-task --gres --gres-flags --het-group --hint --input --job-name --jobid "
         "--licenses --mail-type --mail-user --mcs-label --mem --mem-bind --mem-per-cpu --mem-per-gpu --mincpus --mpi "
         "--msg-timeout --network --nodefile --nodelist --nodes --ntasks --ntasks-per-core --ntasks-per-gpu "
         "--ntasks-per-node --ntasks-per-socket --open-mode --output --partition --prefer --priority --profile "
         "--prolog --qos --relative --reservation --segment --signal --slurmd-debug --sockets-per-node --switches "
         "--task-epilog --task-prolog --tasks-per-node --thread-spec --threads --threads-per-core --time --time-min "
         "--tmp --tres-bind --tres-per-task --uid --wait --wckey --accel-bind"},
    {.names = "mpirun mpiexec mpiexec.hydra mpiexec_mpt orterun prterun",
     .kind = WrapperKind::launcher,
     .with_value = "-n -np -c -N -npernode -npersocket -ppn -perhost -H -host -hosts -hostfile -machinefile -machine "
                   "-f -rankfile -rf -x -wdir -wd -path -prefix -map-by -bind-to -rank-by -cpu-set -cpu-list "
                   "-cpus-per-proc -cpus-per-rank -output-filename -timeout -bootstrap -launcher -iface -genvlist "
                   "-envlist -configfile -app -am -tune -d -depth -cpu-bind -smpiargs -display -output -rmk -binding",
     .with_pair = "-mca -gmca -prtemca -pmixmca -genv -env",
     .getopt = false},
    {.names = "jsrun",
     .kind = WrapperKind::launcher,
     .with_value = "-n -a -c -g -r -p -b -d -l -m -E -D -e -o -k -h -K -U -J -t --nrs --tasks_per_rs --cpu_per_rs "
                   "--gpu_per_rs --rs_per_host --np --bind --launch_distribution --latency_priority --memory_per_rs "
                   "--env --smpiargs --erf_input --stdio_mode --stdio_stdout --stdio_stderr --chdir"},
    {.names = "aprun",
     .kind = WrapperKind::launcher,
     .with_value = "-n -N -d -j -cc -cp -e -L -m -S -t -r -F -a -p -pes -pes-per-node -cpus-per-pe -cpu-binding",
     .getopt = false},
    {.names = "ibrun", .kind = WrapperKind::launcher, .with_value = "-n -np -o", .getopt = false},
    {.names = "blaunch", .kind = WrapperKind::launcher, .with_value = "-u -z", .getopt = false},
    {.names = "shifter", .with_value = "-i -V -e -m -w --image --volume --env --env-file --module", .getopt = false},
    {.names = "time", .with_value = "-f -o --format --output"},
    {.names = "env", .with_value = "-u -C --unset --chdir"},
    {.names = "nohup setsid builtin"},
    {.names = "nice", .with_value = "-n --adjustment"},
    {.names = "timeout", .kind = WrapperKind::timed, .with_value = "-k -s --kill-after --signal"},
    {.names = "stdbuf", .with_value = "-i -o -e --input --output --error"},
    {.names = "numactl", .with_value = "-i -m -N -C -p --interleave --membind --cpunodebind --physcpubind --preferred"},
    {.names = "taskset", .kind = WrapperKind::pinned, .runs_nothing = "-p -pc -cp --pid"},
    {.names = "exec", .with_value = "-a"},
    {.names = "command", .runs_nothing = "-v -V"},
    {.names = "apptainer singularity",
     .kind = WrapperKind::container,
     .verbs = "exec run",
     .with_value = "-B -H -o -S -W --bind --home --overlay --scratch --workdir --pwd --cwd --env --env-file --mount "
                   "--app --hostname --network --network-args --dns --security --no-mount --fusemount --add-caps "
                   "--drop-caps --cpus --memory --apply-cgroups",
     .getopt = false},
    {.names = "uv",
     .verbs = "run",
     .with_value = "-p -w --python --with --with-requirements --with-editable --project --directory --extra --group "
                   "--package --env-file --index --index-url --extra-index-url --cache-dir --config-file",
     .getopt = false},
    {.names = "conda mamba micromamba", .verbs = "run", .with_value = "-n -p -r --name --prefix --cwd --root-prefix"},
    {.names = "poetry", .verbs = "run", .with_value = "-C -P --directory --project"},
    {.names = "pixi", .verbs = "run", .with_value = "-e --environment --manifest-path"},
    {.names = "nsys",
     .verbs = "profile launch",
     .with_value = "-o -t -s -f -c -d -y -w -e -x -b --output --trace --sample --force-overwrite --capture-range "
                   "--capture-range-end --duration --delay --show-output --env-var --stats --export --backtrace "
                   "--cuda-memory-usage --cuda-graph-trace --gpu-metrics-device --gpu-metrics-devices --cpuctxsw "
                   "--cudabacktrace --mpi-impl --kill --wait"},
    {.names = "ncu nv-nsight-cu-cli",
     .with_value = "-o -k -c -s --export --kernel-name --kernel-name-base --kernel-id --launch-count --launch-skip "
                   "--set --section --metrics --target-processes --replay-mode --log-file --page --import-source "
                   "--clock-control --cache-control --nvtx-include --profile-from-start --devices",
     .runs_nothing = "-i --import"},
};

bool starts_an_item(std::string_view start, std::string_view list) {
  return list.starts_with(start) || has(list, " " + std::string(start));
}

std::size_t values_of_option(const WrapperSyntax& syntax, std::string_view option) {
  const bool is_long = option.starts_with("--");
  if (is_listed(option, syntax.with_value)) return 1;
  if (!syntax.getopt) {
    if (is_long) option.remove_prefix(1);
    return is_listed(option, syntax.with_pair) ? 2 : is_listed(option, syntax.with_value);
  }
  if (is_long) return option != "--nvtx" && starts_an_item(option, syntax.with_value);
  for (std::size_t at = 1; at < option.size(); ++at) {
    if (is_listed(std::string{'-', option[at]}, syntax.with_value)) return at + 1 == option.size();
  }
  return 0;
}

bool looks_like_image(std::string_view word) {
  return word.ends_with(".sif") || word.ends_with(".simg") || word.ends_with(".img") || has(word, "://");
}

// Whether an unknown word, where the image is due, is rather a set of options.
bool image_comes_later(std::span<const Field> words) {
  if (words[0].text.known() || looks_like_image(words[0].text.chars)) return false;
  for (std::size_t at = 1; at < words.size(); ++at) {
    const TracedText& text = words[at].text;
    if (looks_like_image(text.chars)) return true;
    if (text.known() && !text.chars.starts_with('-') && !words[at - 1].text.chars.starts_with('-')) break;
  }
  return false;
}

std::optional<WrapperCall> match_syntax(const WrapperSyntax& syntax, std::span<const Field> words) {
  bool needs_verb = !syntax.verbs.empty();
  bool needs_operand = syntax.kind != WrapperKind::plain && syntax.kind != WrapperKind::launcher;
  bool needs_host = syntax.names == "blaunch";  // unless -u or -z names the hosts
  bool runs_image = false;
  const bool is_env = syntax.names == "env";
  for (std::size_t at = 1; at < words.size(); ++at) {
    const std::string& word = words[at].text.chars;
    if (is_listed(word, syntax.runs_nothing)) break;
    if (word == "--" || (word == ":" && syntax.kind == WrapperKind::launcher)) continue;
    if (word.starts_with('-')) {
      const std::size_t values = values_of_option(syntax, word);
      needs_host = needs_host && values == 0;
      // -genv NAME=value is one word.
      at += values == 2 && at + 1 < words.size() && has(words[at + 1].text.chars, "=") ? 1 : values;
    } else if (needs_verb) {
      if (!is_listed(word, syntax.verbs)) break;
      needs_verb = false;
      runs_image = syntax.kind == WrapperKind::container && word == "run";
    } else if (needs_host) {
      needs_host = false;
    } else if (needs_operand) {
      if (syntax.kind == WrapperKind::container &&
          image_comes_later(words.subspan(at).first(std::min<std::size_t>(32, words.size() - at))))
        continue;
      // Many images run their arguments as a command, but options can only be for the image's own program.
      if (runs_image && at + 1 < words.size() && words[at + 1].text.chars.starts_with('-'))
        return WrapperCall{syntax.kind, at};
      if (syntax.kind == WrapperKind::container || at + 1 < words.size()) return WrapperCall{syntax.kind, at + 1};
    } else if (!is_env || start_of_value(word) == 0) {
      return WrapperCall{syntax.kind, at};
    }
  }
  return std::nullopt;
}

std::optional<WrapperCall> match_shell(std::span<const Field> words) {
  bool has_text = false;
  for (std::size_t at = 1; at < words.size(); ++at) {
    const std::string& word = words[at].text.chars;
    if (!word.starts_with('-')) return has_text ? std::optional(WrapperCall{WrapperKind::shell, at}) : std::nullopt;
    if (word.starts_with("--")) continue;
    has_text = has_text || has(word, "c");
    if (word.ends_with('o') || word.ends_with('O')) ++at;
  }
  return std::nullopt;
}

}  // namespace

bool is_shell_name(std::string_view program) { return is_one_of(program, {"sh", "bash", "zsh", "ksh", "dash"}); }

std::optional<WrapperCall> match_wrapper(std::span<const Field> words) {
  const std::string_view program = base_name(words[0].text.chars);
  if (is_shell_name(program)) return match_shell(words);
  static const auto by_name = [] {
    std::unordered_map<std::string_view, const WrapperSyntax*> index;
    for (const WrapperSyntax& syntax : wrapper_table) {
      for (const std::string_view name : split_words(syntax.names)) index[name] = &syntax;
    }
    return index;
  }();
  const auto found = by_name.find(program);
  return found == by_name.end() ? std::nullopt : match_syntax(*found->second, words);
}

}  // namespace sbatchlint::shell
