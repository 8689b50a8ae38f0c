#!/bin/bash -l
#SBATCH --job-name=simulate
#SBATCH --partition=gpu
# Ask for the card here.
#SBATCH --cpus-per-task=4
#SBATCH --mem=16G
#SBATCH --time=12:00:00

# Put the letter of your reason after the colon, and anything else for your instructor after "note:".
# reason:
# note:

./simulate
