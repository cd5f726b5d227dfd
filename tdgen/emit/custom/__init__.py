"""Users' own templates.

`folders` finds them and `rendering` runs them, inside `sandbox`. They see records through `views`, the model through
`model_view`, and format values with `filters`. All that those three expose is public.
"""

from tdgen.emit.custom.rendering import CustomTemplates

__all__ = ["CustomTemplates"]
