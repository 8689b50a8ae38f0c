#include "linter/engine/recognise.h"

#include <algorithm>
#include <string>

#include "linter/base/text.h"

namespace sbatchlint {
namespace {

// "#SBATCH -x", "#BSUB -x", or a slip for one: indented, in lower case, with a blank or a wrong letter.
bool is_marker_line(std::string_view line) {
  line = trim(line);
  if (!line.starts_with('#')) return false;
  if (line.starts_with("#SBATCH") || line.starts_with("#BSUB")) return true;
  const auto words = split_words(line.substr(1, 40));
  if (words.size() < 2 || !words[1].starts_with('-') || words[0].starts_with('#')) return false;
  const bool is_prose = is_space(line[1]) && words[0] != to_upper(words[0]);  // "# sbatch --array=1-9 job.sh"
  return !is_prose && (edit_distance(words[0], "SBATCH") <= 1 || equal_ignoring_case(words[0], "BSUB"));
}

bool is_code_line(std::string_view line) { return !trim(line).empty() && !trim(line).starts_with('#'); }

bool names_a_shell(std::string_view line) {
  if (!line.starts_with("#!") && !line.starts_with("!#")) return false;
  const auto words = split_words(line.substr(2));
  return std::any_of(words.begin(), words.end(), [](std::string_view word) { return word.ends_with("sh"); });
}

}  // namespace

bool is_job_script(std::string_view path, std::string_view text) {
  const std::string name = to_lower(base_name(path));
  const auto dot = name.rfind('.');
  const std::string extension = dot == std::string::npos ? "" : name.substr(dot + 1);
  if (text.substr(0, 1024).find('\0') != std::string_view::npos && !text.starts_with("#!")) return false;
  if (is_one_of(extension, {"sbatch", "slurm", "slrm", "bsub", "lsf", "job"})) return true;
  if (name.starts_with("readme") || is_one_of(extension, {"md", "markdown", "rmd", "qmd", "rst", "adoc", "org", "tex",
                                                          "html", "ipynb", "diff", "patch", "out", "err", "log"})) {
    return false;
  }

  const auto lines = split_lines(text);
  const auto marker = std::find_if(lines.begin(), lines.end(), is_marker_line);
  if (marker == lines.end()) return false;
  // In a shell script a marker anywhere matters. In any other file, one below code is only quoted.
  return is_one_of(extension, {"sh", "bash", "zsh", "ksh", "csh"}) || names_a_shell(trim(lines.front())) ||
         std::none_of(lines.begin(), marker, is_code_line) ||
         (lines.front().starts_with("#!") && lines.front().size() > 2 && marker - lines.begin() < 4);
}

}  // namespace sbatchlint
