#!/bin/bash
#SBATCH --job-name=train
#SBATCH --array=1-4%2
#SBATCH --gres=gpu:a100:1
#SBATCH --cpus-per-task=4
#SBATCH --mem=64G
#SBATCH --time=01:30:00
# reason: b
# note: the memory is a guess
module load cuda/12.4
nvcc -arch=sm_80 -o train train.cu
srun ./train "$SLURM_ARRAY_TASK_ID"
