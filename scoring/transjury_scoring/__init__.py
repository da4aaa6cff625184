"""Pure scoring: values in, values out. Import the submodule you need."""
