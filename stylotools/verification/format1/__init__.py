"""The verifier of format 1. Stored models must keep their answers, so nothing here may change a result."""
