#!/bin/bash
# Write the #SBATCH lines here.

# Write the command here.
