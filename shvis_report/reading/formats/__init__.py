"""A module for each format. Its `layout_of` says how to read a Sample, or None if that is of another."""
