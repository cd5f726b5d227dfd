"""The passes that every GPU needs. Each says what it needs and what it leaves."""
