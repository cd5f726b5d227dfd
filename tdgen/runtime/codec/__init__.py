"""Between instructions and bytes."""
