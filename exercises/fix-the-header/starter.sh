#!/bin/bash -l
#SBATCH --job-name=train
#SBATCH --partition = gpu
#SBTACH --gres=gpu:l40s:1
#SBATCH --cpu-per-task=4
#SBATCH -mem=16G
#SBATCH --time=02:00:00

module load miniconda3
conda activate project
python train.py
