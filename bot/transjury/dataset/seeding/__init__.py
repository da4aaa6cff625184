"""Growing the data set from lectures and the glossary, and reviewing the glossary in turn."""
