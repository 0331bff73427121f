"""Reports to charts, pages and mail. Renderers return strings, and the caller writes them."""
