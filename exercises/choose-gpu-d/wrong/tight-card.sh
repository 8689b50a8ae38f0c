#!/bin/bash -l
#SBATCH --job-name=simulate
#SBATCH --partition=gpu
#SBATCH --gres=gpu:l40s:1
#SBATCH --cpus-per-task=4
#SBATCH --mem=16G
#SBATCH --time=12:00:00

# reason: b

./simulate
