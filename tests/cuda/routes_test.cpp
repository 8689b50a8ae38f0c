#include "tests/cuda/findings.h"

namespace sbatchlint::test {
namespace {

std::string job_running(std::string_view gres, std::string_view build) {
  return strf("#SBATCH -p gpu --gres={}\nmodule load cuda/12.2\n{}\n./sim\n", gres, build);
}

}  // namespace

TEST_CASE("cuda: each route is fixed in its own spelling") {
  const std::pair<std::string_view, std::string_view> repairs[] = {
      {"make NVCCFLAGS='-O3 -arch=sm_90'", "make NVCCFLAGS='-O3 -arch=sm_80'"},
      {"make CUDA_ARCH=sm_90", "make CUDA_ARCH=sm_80"},
      {"cmake -DCMAKE_CUDA_ARCHITECTURES=\"89;90\" ..", "cmake -DCMAKE_CUDA_ARCHITECTURES=80 .."},
      {"cmake -D CMAKE_CUDA_ARCHITECTURES:STRING=70-real ..", "cmake -D CMAKE_CUDA_ARCHITECTURES:STRING=80 .."},
      {"export CUDAARCHS=90\ncmake ..", "export CUDAARCHS=80\ncmake .."},
      {"TORCH_CUDA_ARCH_LIST='7.0 7.5' pip install .", "TORCH_CUDA_ARCH_LIST=8.0 pip install ."},
      {"nvfortran -acc -gpu=cc90 a.f90 -o sim", "nvfortran -acc -gpu=cc80 a.f90 -o sim"},
      {"clang++ --offload-arch=sm_90 a.cu -o sim", "clang++ --offload-arch=sm_80 a.cu -o sim"},
      {"cmake -DKokkos_ARCH_HOPPER90=ON -DKokkos_ARCH_ZEN3=ON",
       "cmake -DKokkos_ARCH_AMPERE80=ON -DKokkos_ARCH_ZEN3=ON"},
      {"spack install amrex +cuda cuda_arch=90", "spack install amrex +cuda cuda_arch=80"},
      {"cmake -DGMX_CUDA_TARGET_SM=90", "cmake -DGMX_CUDA_TARGET_SM=80"},
  };
  const RuleTester rule{"cuda-arch-mismatch", {.cluster = "sagehen"}};
  for (const auto& [before, after] : repairs) {
    rule.fixes(job_running("gpu:a100:1", before), job_running("gpu:a100:1", after));
  }
  rule.fixes(job_running("gpu:1", "TORCH_CUDA_ARCH_LIST=8.0 pip install -e ."),
             job_running("gpu:1", "TORCH_CUDA_ARCH_LIST=\"8.0;8.9+PTX\" pip install -e ."));
}

TEST_CASE("cuda: each route's malformed targets") {
  const RuleTester rule{"invalid-gpu-target"};
  for (const char* build :
       {"cmake -DCMAKE_CUDA_ARCHITECTURES=8.0", "cmake -DCMAKE_CUDA_ARCHITECTURES=80,86", "CUDAARCHS=sm_80 cmake ..",
        "cmake '-DCMAKE_CUDA_ARCHITECTURES=all;80'", "TORCH_CUDA_ARCH_LIST=80 python setup.py install",
        "TORCH_CUDA_ARCH_LIST=8.0,8.6 pip install .", "nvc -gpu=cc8.0 a.c", "clang++ --offload-arch=80 a.cu",
        "hipcc --offload-arch=mi250 a.cpp", "spack install x cuda_arch=sm_80", "make NVCCFLAGS=-arch=sm80",
        "cmake -DKokkos_ARCH_VOLTA70=ON -DKokkos_ARCH_AMPERE80=ON"}) {
    rule.reports(strf("{}\n", build));
  }
  for (const char* build :
       {"cmake -DCMAKE_CUDA_ARCHITECTURES=OFF", "cmake -DCMAKE_CUDA_ARCHITECTURES=all-major",
        "CUDAARCHS=native cmake ..", "cmake -DCMAKE_CUDA_ARCHITECTURES=$A",
        "TORCH_CUDA_ARCH_LIST='Ampere;9.0a+PTX 12.0' pip install .", "nvc -gpu=cc80,managed,cuda12.2 a.c",
        "hipcc --offload-arch=gfx90a:xnack- a.cpp", "spack install x cuda_arch=none", "make NVCCFLAGS='-arch=sm_$(SM)'",
        "make CFLAGS='-arch x86_64'"}) {
    rule.accepts(strf("{}\n", build));
  }
}

TEST_CASE("cuda: a build system may ignore what it is given") {
  const auto on_a100 = [](std::string_view body) { return cuda_findings("gpu:a100:1", body); };
  CHECK(on_a100("make NVCCFLAGS=-arch=sm_90\n./sim") == "warning cuda-arch-mismatch");
  CHECK(on_a100("export NVCCFLAGS=-arch=sm_90\nmake\n./sim") == "note cuda-arch-mismatch");
  CHECK(on_a100("NVCCFLAGS=-arch=sm_90\nmake\n./sim").empty());
  CHECK(on_a100("make clean NVCCFLAGS=-arch=sm_90\n./sim").empty());
  CHECK(on_a100("cmake -DCMAKE_CUDA_ARCHITECTURES=90\nmake install") == "note cuda-arch-mismatch");
  CHECK(on_a100("export TORCH_CUDA_ARCH_LIST=9.0\npip install numpy\npython train.py").empty());
  CHECK(on_a100("clang++ --offload-arch=sm_70 a.cu\n./a.out").empty());
}

TEST_CASE("cuda-module-mismatch: is as sure as the module's use is") {
  CHECK(cuda_findings("gpu:rtxpro6000:1", "ml cuda/12.2.1\n./sim") == "error cuda-module-mismatch");
  CHECK(cuda_findings("gpu:rtxpro6000:1", "ml cuda/12.2.1\npython a.py") == "warning cuda-module-mismatch");
  CHECK(cuda_findings("gpu:rtxpro6000:1", "ml cuda\n./sim") == "note cuda-module-mismatch");
  CHECK(cuda_findings("gpu:rtxpro6000:1", "ml cuda/12.2.1\nmake").empty());
  CHECK(cuda_findings("gpu:1", "ml cuda\npython a.py").empty());
  CHECK(cuda_findings("gpu:l40s:1", "ml cuda/11.1\n./sim").empty());
}

TEST_CASE("cuda-driver-too-old: a reported driver gives no error") {
  CHECK(cuda_findings("gpu:a100:1", "ml cuda/13.0\n./sim") == "warning cuda-driver-too-old");
  CHECK(cuda_findings("gpu:rtxpro6000:1", "ml cuda/13.0\n./sim") == "note cuda-driver-too-old");
  CHECK(cuda_findings("gpu:a100:1", "ml cuda/12.8\nnvcc -arch=sm_70 a.cu\n./a.out") == "warning cuda-driver-too-old");
  CHECK(cuda_findings("gpu:a100:1", "ml cuda/12.8\nnvcc -arch=sm_80 a.cu\n./a.out").empty());
}

TEST_CASE("torch-wheel-mismatch: reads each way to pin a build") {
  const auto after = [](std::string_view install) {
    return cuda_findings("gpu:rtxpro6000:1", strf("{}\npython a.py", install));
  };
  CHECK(after("pip install torch==2.4.0+cu121") == "error torch-wheel-mismatch");
  CHECK(after("uv pip install torch --torch-backend=cu124") == "warning torch-wheel-mismatch");
  CHECK(after("conda install pytorch pytorch-cuda=12.1 -c pytorch") == "warning torch-wheel-mismatch");
  CHECK(after("pip install torch --extra-index-url https://download.pytorch.org/whl/cu121").empty());
  CHECK(after("pip install torch==2.4.0+cu121\npip install -U torch").empty());
  CHECK(cuda_findings("gpu:l40s:1", "pip install torch==2.4.0+cu121\npython a.py").empty());
}

TEST_CASE("unknown-module: an incomplete list proves nothing") {
  CHECK(cuda_findings("gpu:a100:1", "ml cuda/12.4\n./sim").empty());
  RuleTester{"unknown-module", {.cluster = "sagehen"}}.fixes("module load python/3.11\n", "module load miniconda3\n");
}

TEST_CASE("cuda: a huge variable of flags or targets is unknown") {
  const auto is_known = [](std::string_view before, std::size_t padding, std::string_view after) {
    const Job job = analyse(strf("#!/bin/bash\nexport {}{}'\n{}\n", before, std::string(padding, ';'), after));
    return job.cuda.builds.at(0).images.has_value();
  };
  CHECK(is_known("NVCC_APPEND_FLAGS='-DA=", 1996, "nvcc -arch=sm_80 a.cu"));
  CHECK_FALSE(is_known("NVCC_APPEND_FLAGS='-DA=", 1997, "nvcc -arch=sm_80 a.cu"));
  CHECK(is_known("CUDAARCHS='80", 1998, "cmake ."));
  CHECK_FALSE(is_known("CUDAARCHS='80", 1999, "cmake ."));
}

}  // namespace sbatchlint::test
