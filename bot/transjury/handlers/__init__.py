"""What the bot does on GitHub, one behaviour a file."""
