"""One thin module per command. Numerical libraries load inside the commands, so help is quick."""
