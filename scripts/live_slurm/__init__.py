"""The parts of scripts/compare-slurm: invented clusters, requests near their limits, and a real controller."""
