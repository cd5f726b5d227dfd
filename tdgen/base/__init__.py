"""What every room uses: sources and spans, diagnostics, limits and wording."""
