#!/bin/bash -l
#SBATCH --job-name=two-cards
#SBATCH --partition=gpu
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=8
#SBATCH --gres=gpu:l40s:2
#SBATCH --mem=32G
#SBATCH --time=06:00:00

module load miniconda3
conda activate birdsong
torchrun --standalone --nproc_per_node=2 train.py
