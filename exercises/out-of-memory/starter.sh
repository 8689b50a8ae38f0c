#!/bin/bash -l
#SBATCH --job-name=spectra
#SBATCH --partition=gpu
#SBATCH --gres=gpu:l40s:1
#SBATCH --cpus-per-task=4
#SBATCH --mem=16G
#SBATCH --time=04:00:00

# Put the letter of your reason after the colon, and anything else for your instructor after "note:".
# reason:
# note:

module load miniconda3
conda activate birdsong
python train.py --cache-spectrograms
