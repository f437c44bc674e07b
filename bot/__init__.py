"""The application: settings, wiring, the service loop, chat commands and the command line."""
