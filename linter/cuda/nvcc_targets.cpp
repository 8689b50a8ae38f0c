#include "linter/cuda/nvcc_targets.h"

#include <algorithm>
#include <set>

#include "linter/base/format.h"
#include "linter/base/text.h"
#include "linter/cuda/nvcc_lists.h"

namespace sbatchlint::cuda {
namespace {

using Kind = Target::Kind;
using Scope = Target::Scope;

constexpr Release first_known_to_refuse_code_with_dlto{12, 4};

bool can_generate(Target arch, Target code) {
  if (code.kind == Kind::ptx) return code == arch;
  if (arch.scope == Scope::exact && code.scope != Scope::exact) return false;
  if (code.scope == Scope::family && code.capability.first != arch.capability.first) return false;
  return arch.as(Kind::ptx).runs_on(code.capability);
}

// New targets appear only in the generations that are still growing: those with family targets, and later ones.
bool may_have_gained(const Toolkit& toolkit, Target target) {
  const auto growing = std::ranges::find(toolkit.targets, Scope::family, &Target::scope);
  return toolkit.provisional && growing != toolkit.targets.end() && target.capability >= growing->capability;
}

class NvccPlanner {
 public:
  NvccPlanner(const NvccArguments& arguments, const Toolkit& toolkit, const Catalogue& catalogue)
      : arguments_(arguments), toolkit_(toolkit), catalogue_(catalogue) {}

  NvccVerdict plan() {
    read_arch();
    for (const NvccFlag& flag : arguments_.gencodes) read_gencode(flag);
    if (arguments_.archs.empty() && arguments_.gencodes.empty()) add_default();
    if (arguments_.compiles_kernels) {
      check_link_time_optimisation();
      check_single_product();
    }
    if (refusal_) return {.refusal = refusal_};
    if (unsure_) return {};
    return {.images = images()};
  }

 private:
  // One image, and the virtual architecture that it is compiled from.
  struct Step {
    Target arch;
    Target code;

    auto operator<=>(const Step&) const = default;
  };

  void refuse(BuildRefusal refusal) {
    if (!refusal_) refusal_ = std::move(refusal);
  }

  std::optional<Target> target_named(const std::string& name, Span span) {
    const auto target = parse_target(name);
    if (target && toolkit_.supports(*target)) return target;
    if (target && !catalogue_.toolkits_supporting(*target).empty()) {
      refuse({.span = span, .missing = name});
    } else if (target && may_have_gained(toolkit_, *target)) {
      return target;
    } else if (has(name, ",") || has(name, ";") || name.starts_with('[')) {
      refuse({span, strf("nvcc reads '{}' as the name of one target", name),
              "give each target its own -gencode arch=compute_XY,code=sm_XY"});
    } else {
      refuse({span, strf("nvcc has no target '{}'", name)});
    }
    return std::nullopt;
  }

  bool is_keyword(const NvccFlag& flag) {
    if (!contains(catalogue_.toolkits.back().keywords, flag.value)) return false;
    if (!contains(toolkit_.keywords, flag.value)) refuse({.span = flag.span, .missing = flag.value});
    return true;
  }

  void read_arch() {
    std::vector<std::string> codes;
    for (const NvccFlag& flag : arguments_.codes) {
      for (std::string& code : parse_code_list(flag.value)) codes.push_back(std::move(code));
    }
    if (arguments_.archs.empty()) {
      if (codes.empty()) return;
      refuse({arguments_.codes.front().span, "-code needs an -arch", "write -arch=sm_XY in its place"});
      return;
    }
    for (const NvccFlag& flag : arguments_.archs) {
      if (toolkit_.checks_replaced_arch && !is_keyword(flag)) target_named(flag.value, flag.span);
    }
    const NvccFlag& arch = arguments_.archs.back();
    if (is_keyword(arch)) {
      if (!codes.empty()) refuse({arch.span, strf("-arch={} cannot be used with -code", arch.value), "remove -code"});
      add_keyword(arch.value);
    } else if (!codes.empty()) {
      const Span code = arguments_.codes.front().span;
      add_codes(arch.value, arch.span, codes, code);
    } else if (const auto target = target_named(arch.value, arch.span)) {
      add_shorthand(*target, arch.span);
    }
  }

  void read_gencode(const NvccFlag& flag) {
    if (const Result<Gencode> gencode = parse_gencode(flag.value)) {
      add_codes(gencode->arch, flag.span, gencode->codes, flag.span);
    } else {
      refuse({flag.span, gencode.error().message,
              "write -gencode arch=compute_XY,code=sm_XY, or code=[sm_XY,compute_XY] for several"});
    }
  }

  void add_default() {
    if (toolkit_.default_target) add_shorthand(*toolkit_.default_target, {});
    unsure_ = unsure_ || !toolkit_.default_target;
  }

  void add_keyword(std::string_view keyword) {
    if (keyword == "native") return add_default();  // what nvcc builds where it sees no GPU
    Target newest_major;
    for (const Target target : toolkit_.targets) {
      if (target.scope != Scope::plain) continue;
      const bool major = target.capability.second == 0;
      if (major) newest_major = target.as(Kind::ptx);
      if (major || keyword == "all" || target == toolkit_.targets.front())
        steps_.insert({target.as(Kind::ptx), target});
    }
    steps_.insert({newest_major, newest_major});
  }

  // -arch with no -code.
  void add_shorthand(Target target, Span span) {
    if (target.kind == Kind::lto) return add_step({target, target}, span);
    const Target ptx = target.as(Kind::ptx);
    add_step({ptx, target}, span);
    add_step({ptx, ptx}, span);
    const Target plain{Kind::ptx, target.capability};
    if (arguments_.product != NvccArguments::Product::ptx) add_step({plain, plain}, span);
  }

  void add_codes(const std::string& arch_name, Span arch_span, const std::vector<std::string>& codes, Span code_span) {
    const auto arch = target_named(arch_name, arch_span);
    if (!arch) return;
    if (arch->kind == Kind::sass) {
      return refuse({arch_span, strf("with a code list, the arch must be a compute_ target, not {}", arch_name),
                     strf("write {} for the arch", arch->as(Kind::ptx).name())});
    }
    for (const std::string& name : codes) {
      auto code = target_named(name, code_span);
      if (!code) return;
      if (!can_generate(*arch, *code)) {
        return refuse({code_span, strf("nvcc cannot make {} code from {}", name, arch_name),
                       strf("use the arch {} for the code {}", code->as(Kind::ptx).name(), name)});
      }
      if (code->kind == Kind::lto && arguments_.compiles_kernels && arguments_.stops_before_link &&
          !arguments_.relocatable && !arguments_.dlto) {
        return refuse({code_span, strf("{} code must be relocatable", name), "add -rdc=true, or compile with -dc"});
      }
      if (arch->scope == Scope::family && code->scope == Scope::plain) code->scope = Scope::family;
      add_step({*arch, *code}, code_span);
    }
  }

  void add_step(Step step, Span span) {
    if (!steps_.insert(step).second || step.code.kind != Kind::sass || step.code.scope == Scope::exact) return;
    for (const Step& other : steps_) {
      const bool same_code = other.code.kind == Kind::sass && other.code.scope != Scope::exact &&
                             other.code.capability == step.code.capability;
      if (!same_code || (other.arch.scope == Scope::family) == (step.arch.scope == Scope::family)) continue;
      const std::string plain = Target{Kind::sass, step.code.capability}.name();
      refuse({span, strf("nvcc cannot build both {0} and {0}f", plain),
              strf("keep {}f, which runs on the same cards", plain)});
    }
  }

  bool lists_lto_code() const {
    return std::ranges::any_of(steps_,
                               [](const Step& step) { return step.code.kind == Kind::lto && step.arch != step.code; });
  }

  void check_link_time_optimisation() {
    if (arguments_.product == NvccArguments::Product::ptx && lists_lto_code()) {
      refuse({arguments_.product_flag, "-ptx cannot be used with an lto_ target", "use -arch=compute_XY"});
    }
    if (!arguments_.dlto || (arguments_.gencodes.empty() && arguments_.codes.empty())) return;
    if (arguments_.gencodes.empty() && (lists_lto_code() || toolkit_.release < first_known_to_refuse_code_with_dlto)) {
      unsure_ = true;
      return;
    }
    refuse({*arguments_.dlto, "-dlto cannot be used with -gencode or -code when compiling",
            "remove -dlto, and ask for code=lto_XY with -dc"});
  }

  void check_single_product() {
    const Span span = arguments_.product_flag;
    std::set<Target> archs;
    std::set<Target> machine_codes;
    for (const Step& step : steps_) {
      archs.insert(step.arch);
      if (step.code.kind == Kind::sass) machine_codes.insert(step.code);
    }
    if (arguments_.product == NvccArguments::Product::ptx && archs.size() > 1) {
      refuse({span, "-ptx takes one target", "run nvcc once for each target, with -arch=compute_XY"});
    }
    const bool listed = !arguments_.codes.empty() || !arguments_.gencodes.empty();
    if (arguments_.product == NvccArguments::Product::cubin && !steps_.empty() &&
        (machine_codes.size() != 1 || (listed && steps_.size() > 1))) {
      refuse({span, "-cubin takes one target, which must be an sm_ one",
              "run nvcc once for each target, with -arch=sm_XY"});
    }
  }

  std::vector<Target> images() const {
    using Product = NvccArguments::Product;
    std::set<Target> images;
    for (const auto& [arch, code] : steps_) {
      if (arguments_.product == Product::ptx) {
        images.insert(arch.as(Kind::ptx));
      } else if (arguments_.product == Product::cubin) {
        if (code.kind == Kind::sass) images.insert(code);
      } else {
        if (arguments_.dlto) images.insert(code.as(Kind::lto));
        // With -dlto, machine code is made only by the link step.
        if (!arguments_.dlto || code.kind != Kind::sass || arguments_.product == Product::program) images.insert(code);
      }
    }
    return {images.begin(), images.end()};
  }

  const NvccArguments& arguments_;
  const Toolkit& toolkit_;
  const Catalogue& catalogue_;
  std::set<Step> steps_;
  std::optional<BuildRefusal> refusal_;
  bool unsure_ = false;
};

}  // namespace

NvccVerdict nvcc_verdict(const NvccArguments& arguments, const Toolkit& toolkit, const Catalogue& catalogue) {
  if (!arguments.complete) return {};
  if (arguments.refusal) return {.refusal = arguments.refusal};
  return NvccPlanner(arguments, toolkit, catalogue).plan();
}

}  // namespace sbatchlint::cuda
