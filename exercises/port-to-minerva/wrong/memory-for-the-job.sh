#!/bin/bash -l
#BSUB -J finetune
#BSUB -P acc_birdsong
#BSUB -q gpu
#BSUB -gpu num=1
#BSUB -R a10080g
#BSUB -n 8
#BSUB -R "span[hosts=1]"
#BSUB -R "rusage[mem=64000]"
#BSUB -W 6:00
#BSUB -oo finetune_%J.out

source .venv/bin/activate
python finetune.py
