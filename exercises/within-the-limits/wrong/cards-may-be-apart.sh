#!/bin/bash -l
#SBATCH --job-name=screen
#SBATCH --partition=gpu
#SBATCH --gpus=l40s:2
#SBATCH --cpus-per-task=8
#SBATCH --mem=128G
#SBATCH --time=30-00:00:00

module load miniconda3
conda activate docking
python screen.py --resume
