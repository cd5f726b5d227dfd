"""The language server. Only this room knows the protocol.

`server` takes the messages, and `session` holds the open documents and decides when each root is evaluated. That
happens in a `process` of its own, which then stays to answer questions from its `analysis`.
"""
