#!/bin/bash -l
#SBATCH --job-name=weekly
#SBATCH --partition=gpu
#SBATCH --nodes=1
#SBATCH --gres=gpu:a100:1
#SBATCH --cpus-per-task=16
#SBATCH --mem=64G
#SBATCH --time=2-00:00:00

module load miniconda3
conda activate birdsong
python train.py
