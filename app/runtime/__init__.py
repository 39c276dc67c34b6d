"""What the running process has to share or may lack: turns, background work, disk, and its surroundings."""
