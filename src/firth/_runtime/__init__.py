"""Where and how work runs: tasks, the memory budget, scratch files, Dask, BLAS and compiling."""
