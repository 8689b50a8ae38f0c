#include "linter/launch/threads.h"

#include "linter/base/text.h"

namespace sbatchlint::launch {
namespace {

constexpr std::string_view thread_variables[] = {"OMP_NUM_THREADS",
                                                 "MKL_NUM_THREADS",
                                                 "OPENBLAS_NUM_THREADS",
                                                 "BLIS_NUM_THREADS",
                                                 "NUMEXPR_NUM_THREADS",
                                                 "NUMBA_NUM_THREADS",
                                                 "JULIA_NUM_THREADS",
                                                 "RAYON_NUM_THREADS",
                                                 "GOMAXPROCS",
                                                 "POLARS_MAX_THREADS",
                                                 "ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS"};

struct ThreadedTool {
  std::string_view programs;
  std::string_view options;
};

constexpr ThreadedTool threaded_tools[] = {
    {"bwa bwa-mem2 minimap2 fastqc kallisto spades.py metaspades.py megahit flye julia jellyfish unicycler", "-t"},
    {"bowtie bowtie2 hisat2 hisat2-build tophat tophat2 salmon stringtie cufflinks diamond pigz "
     "rsem-calculate-expression",
     "-p"},
    {"samtools sambamba", "-@"},
    {"STAR", "--runThreadN"},
    {"blastn blastp blastx tblastn tblastx psiblast", "-num_threads"},
    {"featureCounts raxmlHPC-PTHREADS iqtree2 xz zstd", "-T"},
    {"iqtree gmx", "-nt"},
    {"hmmsearch hmmscan jackhmmer Trinity", "--cpu --CPU"},
    {"fastp mafft", "--thread"},
    {"cutadapt", "-j"},
    {"cellranger spaceranger", "--localcores"},
    {"trimmomatic", "-threads"},
    {"kraken2 bcftools plink plink2 mmseqs raxml-ng", "--threads"},
};

constexpr std::string_view usual_thread_options =
    "--threads -threads --nthreads -nthreads --num-threads --num_threads --n-threads --n_threads -ntomp";
constexpr std::string_view likely_thread_options =
    "--cpus --ncpus --ncpu --num-cpus --num_cpus --cores --ncores --n_jobs --n-jobs --processes --num_workers "
    "--num-workers";

const ThreadedTool* threaded_tool(const Command& command) {
  const std::string_view name = command.name();
  for (const ThreadedTool& tool : threaded_tools) {
    if (is_listed(name, tool.programs)) return &tool;
  }
  return nullptr;
}

}  // namespace

std::vector<ThreadSetting> thread_settings(const Command& command, const Body& body) {
  std::vector<ThreadSetting> settings;
  const auto add_option = [&](std::string_view names, bool certain) {
    const auto option = find_option(command.words, names);
    if (option && settings.empty()) settings.push_back({option->name, count_in(option), option->span, false, certain});
  };
  if (const ThreadedTool* tool = threaded_tool(command)) add_option(tool->options, true);
  add_option(usual_thread_options, true);
  // A workflow manager's count may be for the jobs that it submits.
  if (!is_listed(command.name(), "snakemake nextflow")) add_option(likely_thread_options, false);
  if (is_listed(command.name(), "make parallel")) add_option("-j --jobs", false);
  for (const std::string_view name : thread_variables) {
    const Assignment* variable = body.variable(command, name);
    if (variable && variable->exported) {
      settings.push_back({name, parse_integer(variable->value.text), variable->span, true});
    }
  }
  return settings;
}

bool is_threaded_tool(const Command& command) {
  return threaded_tool(command) && !is_listed(command.name(), "julia gmx");  // these can be built to span nodes
}

}  // namespace sbatchlint::launch
