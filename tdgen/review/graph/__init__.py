"""A readable part of the record graph: `picture` chooses and folds it, and `formats` draws it."""
