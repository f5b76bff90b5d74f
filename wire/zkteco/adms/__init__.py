"""ADMS, or "iclock": the terminal is an HTTP client, and bodies are lines of tab-separated text."""
