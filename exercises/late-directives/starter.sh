#!/bin/bash -l
#SBATCH --job-name=train
#SBATCH --partition=gpu
#SBATCH --cpus-per-task=4

EPOCHS=20

#SBATCH --gres=gpu:l40s:1
module load miniconda3
#SBATCH --mem=16G
#SBATCH --time=03:00:00

conda activate project
python train.py --epochs "$EPOCHS"
