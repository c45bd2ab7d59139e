import os

# Test workers already fill the cores, and threads that spin for a busy core are many times slower.
os.environ.setdefault("OMP_NUM_THREADS", "1")
