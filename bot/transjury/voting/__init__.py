"""What to ask voters, and what their answers mean. Nothing here needs GitHub."""
