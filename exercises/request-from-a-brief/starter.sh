#!/bin/bash -l
# Write the directives here.

module load miniconda3
conda activate proteins
python embed.py
