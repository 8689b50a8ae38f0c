#!/bin/bash -l
#SBATCH --job-name=seeds
#SBATCH --partition=gpu
#SBATCH --gres=gpu:l40s:3
#SBATCH --cpus-per-task=4
#SBATCH --mem=16G
#SBATCH --time=02:00:00
#SBATCH --array=1-12%3
#SBATCH --output=seeds_%A_%a.out

module load miniconda3
conda activate birdsong
python train.py --seed "$SLURM_ARRAY_TASK_ID"
