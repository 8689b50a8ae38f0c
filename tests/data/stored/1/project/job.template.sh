#!/bin/bash
#SBATCH --tiem=10
./simulate
