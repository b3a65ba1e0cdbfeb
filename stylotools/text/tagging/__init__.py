"""Part-of-speech taggers, and distilling the small CNN."""
