#!/bin/bash
#SBATCH --partition=gpu
#SBATCH --gres=gpu:a100:1
#SBATCH --cpus-per-task=8 --mem=32
#SBATCH --time=24:00
# sbatchlint: cluster=sagehen

module load cuda/12.2.1
nvcc -arch=sm_89 -o sim sim.cu
./sim --steps 100000
