#!/bin/bash -l
#SBATCH --job-name=two-nodes
#SBATCH --clusters=gpu
#SBATCH --partition=a100_multi
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=16
#SBATCH --gres=gpu:4
#SBATCH --mem=128G
#SBATCH --time=12:00:00

source .venv/bin/activate
srun torchrun --nnodes=2 --nproc_per_node=4 \
  --rdzv_backend=c10d --rdzv_id="$SLURM_JOB_ID" --rdzv_endpoint="$head_node:29500" \
  train.py
