"""What users tell riders to do: orders, as records or in words, and directors written in Python."""
