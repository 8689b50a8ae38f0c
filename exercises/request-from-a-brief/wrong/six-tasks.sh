#!/bin/bash -l
#SBATCH --job-name=embed
#SBATCH --output=embed_%j.out
#SBATCH --partition=gpu
#SBATCH --gres=gpu:a100:1
#SBATCH --ntasks=6
#SBATCH --mem=24G
#SBATCH --time=01:30:00

module load miniconda3
conda activate proteins
python embed.py
