"""The record on disk: each channel's log, and the findings, search index and outbox that follow from it."""
