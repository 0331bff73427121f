"""The carer's pictures. They are plain SVG, so they need no script, show at once and print as they look."""
