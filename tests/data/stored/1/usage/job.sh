#!/bin/bash
#SBATCH --partition=gpu --account=lab_smith
#SBATCH --gres=gpu:a100:2
#SBATCH --cpus-per-task=8
#SBATCH --mem=64G
#SBATCH --time=04:00:00
./train
