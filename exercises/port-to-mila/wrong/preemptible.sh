#!/bin/bash -l
#SBATCH --job-name=finetune
#SBATCH --partition=main
#SBATCH --gres=gpu:a100l:1
#SBATCH --cpus-per-task=6
#SBATCH --mem=32G
#SBATCH --time=1-06:00:00
#SBATCH --output=finetune_%j.out

source .venv/bin/activate
python finetune.py
