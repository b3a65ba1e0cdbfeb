"""Generalized unmasking (Bevendorff et al. 2019), and the classic kind."""
