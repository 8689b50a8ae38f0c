#include "tests/support/harness.h"

namespace sbatchlint::test {

TEST_CASE("repairs: a count is replaced only where it is typed") {
  const RuleTester workers{"workers-exceed-gpus"};
  workers.fixes("#SBATCH --gres=gpu:2\ntorchrun --nproc_per_node=8 a.py\n",
                "#SBATCH --gres=gpu:2\ntorchrun --nproc_per_node=2 a.py\n");
  CHECK_FALSE(workers.reports("#SBATCH --gres=gpu:2\ntorchrun --nproc_per_node=$((8 * 1)) a.py\n").fix);
  RuleTester{"threads-exceed-cpus"}.fixes("#SBATCH -c 4\nexport OMP_NUM_THREADS=32\n./a\n",
                                          "#SBATCH -c 4\nexport OMP_NUM_THREADS=4\n./a\n");
}

TEST_CASE("repairs: of the job's environment") {
  RuleTester{"background-without-wait"}.fixes("#SBATCH -c 2\n./a 1 &\n./a 2 &",
                                              "#SBATCH -c 2\n./a 1 &\n./a 2 &\nwait\n");
  RuleTester{"export-hides-environment"}.fixes("#SBATCH --export=NONE\nsrun a\n",
                                               "#SBATCH --export=NONE\nsrun --export=ALL a\n");
  const RuleTester devices{"visible-devices-override"};
  devices.fixes("#SBATCH -G 1\nexport CUDA_VISIBLE_DEVICES=3\n./a\n", "#SBATCH -G 1\n./a\n");
  CHECK_FALSE(devices.reports("#SBATCH -G 1\nCUDA_VISIBLE_DEVICES=3 ./a\n").fix);
}

}  // namespace sbatchlint::test
