"""The formats of a report. Each is a `render` that yields text skill by skill, so that memory stays flat."""
