#!/bin/bash -l
#SBATCH --job-name=screen
#SBATCH --partition=gpu
#SBATCH --gres=gpu:l40s:8
#SBATCH --cpus-per-task=32
#SBATCH --mem=512G
#SBATCH --time=45-00:00:00

module load miniconda3
conda activate docking
python screen.py --resume
