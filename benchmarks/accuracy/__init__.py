"""The parts of the scoreboard, which bench_accuracy.py runs."""
