"""Systems that take no prompt. Each is given a text and its languages, and translates it."""
