#!/bin/bash
# sbatchlint: cluster=profiles/campus.toml gpu-memory=60G
# sbatchlint: disable-file=site,background-without-wait
#SBATCH --partition=gpu
#SBATCH --gres=gpu:l40s:1
# sbatchlint: disable=memory-unit
#SBATCH --mem=32
#SBATCH --time=24:00  # sbatchlint: disable=time-format
./simulate &
