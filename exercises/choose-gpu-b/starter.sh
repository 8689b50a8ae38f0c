#!/bin/bash -l
#SBATCH --job-name=classify
#SBATCH --partition=gpu
# Ask for the card here.
#SBATCH --cpus-per-task=4
#SBATCH --mem=8G
#SBATCH --time=00:30:00

# Put the letter of your reason after the colon, and anything else for your instructor after "note:".
# reason:
# note:

module load miniconda3
conda activate vision
python classify.py
