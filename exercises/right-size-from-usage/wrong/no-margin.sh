#!/bin/bash -l
#SBATCH --job-name=weekly
#SBATCH --partition=gpu
#SBATCH --nodes=1
#SBATCH --gres=gpu:l40s:1
#SBATCH --cpus-per-task=3
#SBATCH --mem=10G
#SBATCH --time=03:20:00

module load miniconda3
conda activate birdsong
python train.py
