#!/bin/bash -l
#SBATCH --job-name=spectra
#SBATCH --partition=gpu
#SBATCH --gres=gpu:l40s:1
#SBATCH --cpus-per-task=4
#SBATCH --mem=0
#SBATCH --time=04:00:00

# reason: c

module load miniconda3
conda activate birdsong
python train.py --cache-spectrograms
