"""Settings, logging and opening the store: what every other part of the application starts from."""
