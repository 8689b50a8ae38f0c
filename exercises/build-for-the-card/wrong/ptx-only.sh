#!/bin/bash -l
#SBATCH --job-name=nbody
#SBATCH --partition=gpu
#SBATCH --gres=gpu:a100:1
#SBATCH --cpus-per-task=4
#SBATCH --mem=16G
#SBATCH --time=01:00:00

module load cuda/12.2.1
nvcc -O3 -arch=compute_80 -o nbody nbody.cu
./nbody
