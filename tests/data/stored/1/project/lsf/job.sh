#!/bin/bash
#BSUB -J one
#BSUB -J two
./simulate
