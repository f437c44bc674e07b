"""OnRecord inside another Python program. The `onrecord` package re-exports what is public."""
