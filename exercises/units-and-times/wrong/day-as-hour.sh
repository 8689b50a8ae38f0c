#!/bin/bash
#SBATCH --job-name=simulate
#SBATCH --partition=gpu
#SBATCH --gres=gpu:l40s:1
#SBATCH --cpus-per-task=4
#SBATCH --mem=32G
#SBATCH --time=1:12:00

./simulate
