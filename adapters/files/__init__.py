"""Read transcripts and exports into events. `reading.read_paths` is the way in."""
