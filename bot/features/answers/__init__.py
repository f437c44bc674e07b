"""Answer a question from the record: gather candidates, then pick the closest or have a model choose."""
