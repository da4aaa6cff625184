"""The frozen models of everything that is stored or configured. They do no I/O."""
