#!/bin/bash -l
#SBATCH --job-name=screen
#SBATCH --partition=gpu
#SBATCH --gres=gpu:l40s:4
#SBATCH --cpus-per-task=16
#SBATCH --mem=256G
#SBATCH --time=30-00:00:00

module load miniconda3
conda activate docking
python screen.py --resume
