"""The CNN of Hitschler, van den Berg and Rehbein (2017)."""
