"""SHVis's outlier scores, weights and map, and ULTech's routine."""
