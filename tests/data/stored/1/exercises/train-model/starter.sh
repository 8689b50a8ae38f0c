#!/bin/bash
#SBATCH --job-name=train
# reason:
