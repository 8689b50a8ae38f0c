#!/bin/bash -l
#SBATCH --job-name=segment
#SBATCH --partition=gpu
#SBATCH --cpus-per-task=4
#SBATCH --mem=16G
#SBATCH --time=02:00:00

module load miniconda3
conda activate imaging
python segment.py
