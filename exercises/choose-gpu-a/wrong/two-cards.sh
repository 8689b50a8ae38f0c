#!/bin/bash -l
#SBATCH --job-name=finetune
#SBATCH --partition=gpu
#SBATCH --gres=gpu:a100:2
#SBATCH --cpus-per-task=8
#SBATCH --mem=32G
#SBATCH --time=08:00:00

# reason: c

module load miniconda3
conda activate llm
python finetune.py
