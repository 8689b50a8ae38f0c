#!/bin/bash -l
#SBATCH --job-name=finetune
#SBATCH --partition=unkillable
#SBATCH --gres=gpu:a100:1
#SBATCH --cpus-per-task=6
#SBATCH --mem=32G
#SBATCH --time=1-06:00:00
#SBATCH --output=finetune_%j.out

source .venv/bin/activate
python finetune.py
