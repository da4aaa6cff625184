"""What the features that call models share: model lookup, the budget and the calls."""
