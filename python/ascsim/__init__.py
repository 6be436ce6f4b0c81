"""Convert NumPy arrays between Ascend formats and types, and find out why two differ."""

from ascsim._convert import CastCounts, convert, convert_and_count

__all__ = ["CastCounts", "convert", "convert_and_count"]
