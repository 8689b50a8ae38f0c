#!/bin/bash
#SBATCH --mem=32
#SBATCH --job-name=one
#SBATCH --job-name=two
./simulate &
