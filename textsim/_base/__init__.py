"""What every layer uses: arrays, caches, files, checks and display."""
