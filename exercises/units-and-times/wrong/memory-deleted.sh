#!/bin/bash
#SBATCH --job-name=simulate
#SBATCH --partition=gpu
#SBATCH --gres=gpu:l40s:1
#SBATCH --cpus-per-task=4
#SBATCH --time=36:00:00

./simulate
