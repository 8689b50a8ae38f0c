#!/bin/bash -l
#SBATCH --job-name=weekly
#SBATCH --partition=gpu
#SBATCH --nodes=1
#SBATCH --gres=gpu:l40s:1
#SBATCH --cpus-per-task=4
#SBATCH --mem=13G
#SBATCH --time=4:15

module load miniconda3
conda activate birdsong
python train.py
