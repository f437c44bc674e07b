"""Speech to text, through faster-whisper. Importing `engine`, `cutting` or `recordings` loads heavy libraries."""
