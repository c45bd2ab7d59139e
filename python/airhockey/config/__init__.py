"""The one config format: ML-Agents YAML, read without ML-Agents."""
