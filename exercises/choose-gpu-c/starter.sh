#!/bin/bash -l
#SBATCH --job-name=resnet
#SBATCH --partition=gpu
# Ask for the card here.
#SBATCH --cpus-per-task=8
#SBATCH --mem=32G
#SBATCH --time=5-00:00:00

# Put the letter of your reason after the colon, and anything else for your instructor after "note:".
# reason:
# note:

module load miniconda3
conda activate vision
python train_resnet.py
