"""Model calls and prices. SDKs are imported on first use."""
