# Threads, soak, failing allocations and bad arguments.
