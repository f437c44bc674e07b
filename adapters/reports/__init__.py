"""Render the report model. `rendering.render` is the way in."""
