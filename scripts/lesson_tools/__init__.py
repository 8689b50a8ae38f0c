"""The parts of scripts/lessons, which keeps the workshop in lessons/ true."""
