#!/bin/bash -l
#SBATCH --job-name=render
#SBATCH --clusters=gpu
#SBATCH --partition=rtx6k
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=4
#SBATCH --mem=16G
#SBATCH --time=02:00:00

module purge
module load cuda/12.9.0
nvcc -O3 -arch=sm_89 -o render render.cu
./render
