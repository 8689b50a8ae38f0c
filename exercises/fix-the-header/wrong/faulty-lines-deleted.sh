#!/bin/bash -l
#SBATCH --job-name=train
#SBATCH --partition=gpu
#SBATCH --gres=gpu:l40s:1
#SBATCH --time=02:00:00

module load miniconda3
conda activate project
python train.py
