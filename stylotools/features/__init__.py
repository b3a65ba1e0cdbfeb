"""What attribution and verification share: n-gram counts, the style space, folds, pairs and calibration."""
