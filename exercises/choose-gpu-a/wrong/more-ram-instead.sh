#!/bin/bash -l
#SBATCH --job-name=finetune
#SBATCH --partition=gpu
#SBATCH --gres=gpu:l40s:1
#SBATCH --cpus-per-task=8
#SBATCH --mem=60G
#SBATCH --time=08:00:00

# reason: b

module load miniconda3
conda activate llm
python finetune.py
