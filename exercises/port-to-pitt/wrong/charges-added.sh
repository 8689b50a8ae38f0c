#!/bin/bash -l
#SBATCH --job-name=finetune
#SBATCH --clusters=gpu
#SBATCH --partition=a100_nvlink
#SBATCH --constraint=80g
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=8
#SBATCH --mem=64G
#SBATCH --time=10:00:00
#SBATCH --output=finetune_%j.out

# reason: c

source .venv/bin/activate
python finetune.py
