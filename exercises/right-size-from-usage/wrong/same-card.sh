#!/bin/bash -l
#SBATCH --job-name=weekly
#SBATCH --partition=gpu
#SBATCH --nodes=1
#SBATCH --gres=gpu:a100:1
#SBATCH --cpus-per-task=4
#SBATCH --mem=13G
#SBATCH --time=04:15:00

module load miniconda3
conda activate birdsong
python train.py
