"""From text to syntax tree: lexer, preprocessor and grammar. PLY stays inside this package."""
