"""Formulas: text to tokens, tokens to terms, and terms to neurons."""
