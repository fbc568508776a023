"""eta for Hermes."""
