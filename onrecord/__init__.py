"""OnRecord's public Python API."""
