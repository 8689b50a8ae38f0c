#!/bin/bash -l
#SBATCH --job-name=classify
#SBATCH --partition=gpu
#SBATCH --gres=gpu:l40s:1
#SBATCH --cpus-per-task=4
#SBATCH --mem=8G
#SBATCH --time=00:30:00

# reason: a

module load miniconda3
conda activate vision
python classify.py
