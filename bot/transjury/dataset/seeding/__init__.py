"""Growing the data set from lectures and from the glossary."""
