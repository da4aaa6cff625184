"""The data set: importing it, seeding it from documents, and validating it."""
