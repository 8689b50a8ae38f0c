#!/bin/bash -l
#SBATCH --job-name=embed
#SBATCH --partition=gpu
# Ask for the card here.
#SBATCH --cpus-per-task=4
#SBATCH --mem=16G
#SBATCH --time=01:00:00

module load miniconda3
conda activate project
python embed.py
