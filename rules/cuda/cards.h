#pragma once

#include <string>
#include <vector>

#include "linter/model/job.h"

// What the CUDA rules say about the cards that a job may land on.
namespace sbatchlint::rules {

using CudaCards = std::vector<const GpuModel*>;

// The job's possible cards that are known to be NVIDIA's.
CudaCards cuda_cards(const Job& job);

std::string cards_in_words(const CudaCards& cards, std::string_view conjunction);  // "the A100 and the L40S"
std::string capabilities_in_words(const CudaCards& cards);                         // "compute capability 8.0 or 8.9"

// nvcc flags that cover `cards` with this toolkit, and a sentence that offers them.
struct FlagAdvice {
  std::string flags;  // empty when they would need another toolkit
  std::string help;
};
FlagAdvice advise_flags(const Job& job, const CudaCards& cards, const ToolkitChoice& toolkit);

// "CUDA 12.8 or newer" or "CUDA 12.9 or older": the nearest of `able` to a toolkit that is not among them.
std::string toolkits_in_words(const std::vector<const Toolkit*>& able, const ToolkitChoice& unable);

}  // namespace sbatchlint::rules
