"""Convert NumPy arrays between Ascend formats and types, and find out why two differ."""

from ascsim._compare import Comparison, compare
from ascsim._convert import CastCounts, convert, convert_and_count

__all__ = ["CastCounts", "Comparison", "compare", "convert", "convert_and_count"]
