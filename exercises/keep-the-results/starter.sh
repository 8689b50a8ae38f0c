#!/bin/bash -l
#SBATCH --job-name=birdsong
#SBATCH --partition=gpu
#SBATCH --gres=gpu:l40s:1
#SBATCH --cpus-per-task=4
#SBATCH --mem=16G
#SBATCH --time=08:00:00

module load miniconda3
conda activate birdsong

work=/scratch/$USER/$SLURM_JOB_ID
mkdir -p "$work"
tar -xf /bigdata/lab/birdsong/clips.tar -C "$work"
python train.py --data "$work/clips" --output "$work/model.pt"
